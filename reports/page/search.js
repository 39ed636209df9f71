// Narrows the cases of report.html to the checks that have some words and a status.

const MOST_OPENED = 12;

/** @param {HTMLFormElement} form */
function searchWith(form) {
  const textOf = (/** @type {Element | null} */ part) => (part?.textContent ?? "").toLowerCase();
  const cases = [...document.querySelectorAll("details.case")].flatMap((box) => {
    if (!(box instanceof HTMLDetailsElement)) return [];
    const about = `${box.dataset.id?.toLowerCase()} ${textOf(box.querySelector("summary > :nth-child(2)"))}`;
    const rows = [...box.querySelectorAll(".checks tbody tr")].map((row) => ({
      row,
      status: row.querySelector("b")?.className,
      text: `${about} ${box.dataset.id?.toLowerCase()}/${textOf(row.querySelector("code"))} ${textOf(row)}`,
    }));
    return [{ box, about, rows, wasOpen: box.open }];
  });

  const narrow = () => {
    const asked = new FormData(form);
    const words = `${asked.get("words")}`.toLowerCase().split(/\s+/).filter(Boolean);
    const status = asked.get("status");
    const hasWords = (/** @type {string} */ text) => words.every((word) => text.includes(word));
    let checks = 0;
    for (const { box, about, rows } of cases) {
      // It is a case that warns, and not a check.
      const fitsWhole = status === "" || (status === "warn" && box.hasAttribute("data-warns"));
      const found = rows.filter(({ row, text, status: own }) => {
        return !row.toggleAttribute("hidden", !(hasWords(text) && (fitsWhole || own === status)));
      });
      checks += found.length;
      box.hidden = found.length === 0 && !(fitsWhole && hasWords(about));
    }
    const shown = cases.filter(({ box }) => !box.hidden).length;
    const isNarrowed = words.length > 0 || status !== "";
    for (const { box, wasOpen } of cases) box.open = wasOpen || (isNarrowed && shown <= MOST_OPENED);
    for (const family of document.querySelectorAll(".family"))
      family.toggleAttribute("hidden", family.querySelector(".case:not([hidden])") === null);
    const count = form.querySelector("output");
    const noun = checks === 1 ? "check" : "checks";
    if (count) count.value = isNarrowed ? `Showing ${checks} ${noun}, in ${shown} of ${cases.length} cases.` : "";
  };

  form.addEventListener("input", narrow);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A link must still lead to its check.
  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    if (!link || !document.getElementById(link.hash.slice(1))?.closest("[hidden]")) return;
    form.reset();
    narrow();
  });
  form.hidden = false;
}

for (const form of document.forms) if (form.role === "search") searchWith(form);
