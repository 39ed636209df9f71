// Plays each replay of report.html. film.hpp describes the data, and section.cpp writes the markup.
// Names are only ever in that markup: nothing here reads or writes one.

/**
 * @typedef {[number, number, number]} Point
 * @typedef {[style: string, form: string, width: number, radius: number, points: number[]]} Stroke
 * @typedef {{frames: number[], errors: string[], magnification: number, changes: number[][]}} Reel
 * @typedef {object} Film
 * @property {[number, number, number, number]} cursor the plot's x at the start and end, its top and bottom
 * @property {number} stepsAUnit
 * @property {number} width
 * @property {string[]} times
 * @property {number[]} fixed
 * @property {Stroke[]} scenery
 * @property {Stroke[]} strokes
 * @property {number[]} followed
 * @property {Reel} ghost
 * @property {Reel[]} runs
 */

const SHADES = 6;
const COIL_BENDS = 14;
const SPEEDS = [0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000];

/**
 * @template {Element} T
 * @param {ParentNode} parent @param {string} selector @param {new () => T} type
 */
function part(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the replay has no ${selector}`);
  return found;
}

/** The coordinates of each pose. @param {Reel} reel */
function posesOf(reel) {
  /** @type {number[]} */
  let pose = [];
  return reel.changes.map((change) => (pose = change.map((step, i) => step + (pose[i] ?? 0))));
}

/** The index of the last that is no later, or 0. @param {number[]} sorted @param {number} value */
function lastUpTo(sorted, value) {
  return Math.max(sorted.findLastIndex((each) => each <= value), 0);
}

/** @param {Point[]} corners @returns {Point} */
function normalOf([a, b, c]) {
  const [u, v] = [b, c].map((corner) => corner.map((x, axis) => x - a[axis]));
  const [x, y, z] = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

/** @param {Point} a @param {Point} b @param {number} width @returns {Point[]} */
function zigzag(a, b, width) {
  const [x, y] = [b[0] - a[0], b[1] - a[1]];
  const reach = Math.min(0.2, (4 * width) / Math.hypot(x, y));
  const bends = [a];
  for (let i = 0; i <= COIL_BENDS; i++) {
    const along = 0.1 + (0.8 * i) / COIL_BENDS;
    const aside = i % COIL_BENDS === 0 ? 0 : i % 2 === 0 ? reach : -reach;
    bends.push([a[0] + along * x - aside * y, a[1] + along * y + aside * x, 0]);
  }
  return [...bends, b];
}

/**
 * As `paths` in still.cpp.
 * @param {Stroke[]} strokes @param {Point[]} fixed @param {Point[]} moving @param {number} scale
 */
function paths(strokes, fixed, moving, scale) {
  const byDepth = [];
  for (let [style, form, width, radius, points] of strokes) {
    let corners = points.map((i) => (i < 0 ? fixed[-1 - i] : moving[i]));
    let depth = corners.reduce((sum, corner) => sum + corner[2] / points.length, form === "pin" ? 1e9 : 0);
    if (form === "face") {
      const [x, y, z] = normalOf(corners);
      if (!(z > 1e-6)) continue;
      style += ` f${Math.round(((1 - 0.36 * x + 0.8 * y + 0.48 * z) / 2) * (SHADES - 1))}`;
      if (y > 0.7) depth = Math.min(...corners.map((corner) => corner[2]));
    }
    if (form === "sheet") depth = -1e9;
    if (form === "coil") corners = zigzag(corners[0], corners[1], width);
    const outline = corners.map(([x, y]) => `${Math.round(x)} ${Math.round(-y)} `).join("");
    const end = form === "face" || form === "sheet" ? "z" : "h0";
    const thickness = width > 0 ? ` style="stroke-width:${Math.round(width + 2 * radius * scale)}"` : "";
    byDepth.push({ depth: Math.round(depth), path: `<path class="${style}" d="M${outline}${end}"${thickness}/>` });
  }
  return byDepth.sort((a, b) => a.depth - b.depth).map((each) => each.path).join("");
}

/**
 * Calls `move` while a pointer is held down on `area`.
 * @param {SVGSVGElement} area @param {(event: PointerEvent) => void} move
 */
function onDrag(area, move) {
  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    area.setPointerCapture(event.pointerId);
    move(event);
  });
  area.addEventListener("pointermove", (event) => area.hasPointerCapture(event.pointerId) && move(event));
}

class Player {
  /** @param {Element} root */
  constructor(root) {
    this.root = root;
    /** @type {Film} */
    this.film = JSON.parse(part(root, "script", HTMLScriptElement).text);
    this.times = this.film.times.map(Number);
    this.end = this.times[this.times.length - 1];
    this.ghost = posesOf(this.film.ghost);
    this.stages = [...root.querySelectorAll(".stage")].map((figure, i) => ({
      figure,
      picture: part(figure, "svg", SVGSVGElement),
      reel: this.film.runs[i],
      poses: posesOf(this.film.runs[i]),
    }));
    const input = (/** @type {string} */ name) => part(root, `[name=${name}]`, HTMLInputElement);
    this.time = input("time");
    this.turn = input("turn");
    this.tilt = input("tilt");
    this.zoom = input("zoom");
    this.speed = part(root, "[name=speed]", HTMLSelectElement);
    this.button = part(root, "[name=play]", HTMLButtonElement);
    this.clock = part(root, "[name=clock]", HTMLOutputElement);
    this.cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
    /** The request for the next picture, while it plays. */
    this.request = 0;

    // Real time, unless the run would then take under two seconds or over twenty.
    const usual = SPEEDS.findLast((speed) => speed <= Math.max(Math.min(1, this.end / 2), this.end / 7));
    for (const speed of SPEEDS) this.speed.add(new Option(`× ${speed}`, `${speed}`, false, speed === usual));
    this.listen();
    root.classList.add("live");
    this.draw();
  }

  listen() {
    const { root, turn, tilt, zoom } = this;
    root.addEventListener("input", (event) => {
      if (event.target === this.time) this.pause();
      this.draw();
    });
    root.addEventListener("submit", (event) => event.preventDefault());
    this.button.addEventListener("click", () => (this.request ? this.pause() : this.play()));
    for (const button of root.querySelectorAll("[data-frame]"))
      button.addEventListener("click", () => this.seek(Number(button.getAttribute("data-frame"))));
    part(root, "[name=home]", HTMLButtonElement).addEventListener("click", () => {
      for (const slider of [turn, tilt, zoom]) slider.value = slider.defaultValue;
      this.draw();
    });
    for (const { picture } of this.stages) {
      onDrag(picture, (event) => {
        turn.valueAsNumber = ((turn.valueAsNumber - event.movementX + 540) % 360) - 180;
        tilt.valueAsNumber += event.movementY;
        this.draw();
      });
    }

    const plot = root.querySelector(".timeline svg");
    if (!(plot instanceof SVGSVGElement)) return;
    this.cursor.classList.add("cursor");
    plot.append(this.cursor);
    onDrag(plot, (event) => {
      const [left, right] = this.film.cursor;
      const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.getScreenCTM()?.inverse());
      const gaps = this.times.map((time) => Math.abs(time - (this.end * (x - left)) / (right - left)));
      this.seek(gaps.indexOf(Math.min(...gaps)));
    });
  }

  /** @param {number} frame */
  seek(frame) {
    this.pause();
    this.time.valueAsNumber = frame;
    this.draw();
  }

  play() {
    let time = this.times[this.time.valueAsNumber];
    if (time === this.end) time = 0;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      time += ((now - before) / 1000) * Number(this.speed.value);
      before = now;
      if (time >= this.end) this.pause();
      else this.request = requestAnimationFrame(advance);
      const frame = lastUpTo(this.times, time);
      if (frame === this.time.valueAsNumber) return;
      this.time.valueAsNumber = frame;
      this.draw();
    };
    this.button.textContent = "Pause";
    this.clock.ariaLive = "off"; // or a screen reader would read out every frame
    advance();
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.button.textContent = "Play";
    this.clock.ariaLive = "polite";
  }

  /**
   * What takes coordinates into the picture. Zoomed in, it follows a body.
   * @param {number[]} pose @param {number} zoom
   */
  camera(pose, zoom) {
    const { followed, stepsAUnit } = this.film;
    const pull = Math.max(1 - 1 / zoom, 0) / followed.length;
    const centre = [0, 1, 2].map((axis) => followed.reduce((sum, i) => sum + pull * pose[3 * i + axis], 0));
    const [turn, tilt] = [this.turn, this.tilt].map((slider) => (slider.valueAsNumber * Math.PI) / 180);
    const [cosTurn, sinTurn, cosTilt, sinTilt] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
    return (/** @type {number[]} */ steps) =>
      Array.from({ length: steps.length / 3 }, /** @returns {Point} */ (_, i) => {
        const [x, y, z] = centre.map((middle, axis) => ((steps[3 * i + axis] - middle) * zoom) / stepsAUnit);
        const near = x * sinTurn + z * cosTurn;
        return [x * cosTurn - z * sinTurn, y * cosTilt - near * sinTilt, y * sinTilt + near * cosTilt];
      });
  }

  /** @param {Player["stages"][number]} stage @param {number} zoom @param {boolean} magnified */
  drawStage({ figure, picture, reel, poses }, zoom, magnified) {
    if (poses.length === 0) return "";
    const { film } = this;
    const wanted = this.time.valueAsNumber;
    const index = lastUpTo(reel.frames, wanted);
    const frame = reel.frames[index];
    const ghost = this.ghost.at(frame);
    const share = magnified ? 1 : 1 / reel.magnification;
    const pose = ghost ? ghost.map((from, i) => from + share * (poses[index][i] - from)) : poses[index];
    const seen = this.camera(ghost ?? pose, zoom);
    const fixed = seen(film.fixed);
    const layer = (/** @type {string} */ name, /** @type {Stroke[]} */ strokes, /** @type {number[]} */ steps) =>
      `<g class=${name}>${paths(strokes, fixed, seen(steps), zoom / film.stepsAUnit)}</g>`;
    picture.innerHTML =
      layer("scenery", film.scenery, []) +
      layer("ghost", ghost ? film.strokes : [], ghost ?? []) +
      layer("run", film.strokes, pose);

    // A run may have stopped, and need not have the frames at which the others are worst.
    const hasStopped = frame < wanted && index === poses.length - 1;
    figure.classList.toggle("stopped", hasStopped);
    const error = reel.errors[index];
    part(figure, ".state", HTMLElement).textContent =
      (frame < wanted ? `${hasStopped ? "Stopped after" : "At"} t = ${film.times[frame]} s.` : "") +
      (!ghost && this.ghost.length > 0 ? " The ghost has ended." : "");
    part(figure, ".off", HTMLElement).hidden = error === "";
    part(figure, ".off span", HTMLElement).textContent = error;
    return error;
  }

  draw() {
    const zoom = 2 ** (this.zoom.valueAsNumber / 4);
    const magnified = this.root.querySelector("[name=magnify]:checked") !== null;
    this.root.classList.toggle("magnifies", magnified);
    const errors = this.stages.map((stage) => this.drawStage(stage, zoom, magnified));
    const frame = this.time.valueAsNumber;
    const now = `t = ${this.film.times[frame]} s`;
    if (this.clock.value !== now) this.clock.value = now;
    this.time.ariaValueText = errors.length === 1 && errors[0] ? `${now}, ${errors[0]} m off` : now;
    this.turn.ariaValueText = `${this.turn.value} degrees`;
    this.tilt.ariaValueText = `${this.tilt.value} degrees`;
    this.zoom.ariaValueText = `${Number(zoom.toPrecision(2))} times`;
    part(this.root, ".parts .zoomed", HTMLElement).textContent = `${Number((this.film.width / zoom).toPrecision(3))}`;
    const [left, right, top, bottom] = this.film.cursor;
    this.cursor.setAttribute("d", `M${left + ((right - left) * this.times[frame]) / this.end} ${top}V${bottom}`);
  }
}

for (const root of document.querySelectorAll(".replay")) new Player(root);
