# shellcheck shell=bash disable=SC2034
# Reads the catalogue of faults and applies its edits. docs/reference/faults.md gives the format.

faults=()                                       # names, in the catalogue's order
declare -A place_of mistake_of needs_of is_quick edits_of # by name; edits_of holds indices into:
edit_file=() edit_old=() edit_new=()            # the texts end with a newline that is not theirs

refuse() {
  echo "faults: $*" >&2
  exit 2
}

# read_line PLACE KEY REST, for the fault named last.
read_line() {
  local place=$1 key=$2 rest=$3 name edit=$((${#edit_file[@]} - 1))
  if [[ $key == fault ]]; then
    [[ $rest =~ ^[a-z]+/[a-z0-9-]+$ ]] || refuse "$place: '$rest' is not a name like area/some-fault"
    [[ -z ${place_of[$rest]:-} ]] || refuse "$place: $rest is at ${place_of[$rest]} already"
    faults+=("$rest")
    place_of[$rest]=$place
    return
  fi
  ((${#faults[@]} > 0)) || refuse "$place: '$key' comes before any 'fault'"
  name=${faults[-1]}
  [[ $key != [-+] || -n ${edits_of[$name]:-} ]] || refuse "$place: '$key' comes before any 'in'"
  case $key in
    mistake) mistake_of[$name]=$rest ;;
    needs) needs_of[$name]=$rest ;;
    quick) is_quick[$name]=true ;;
    in)
      [[ $rest =~ ^(lib|reference/solver)/ && $rest != *..* ]] ||
        refuse "$place: $rest is not in lib/ or reference/solver/"
      edits_of[$name]+="$((edit + 1)) "
      edit_file+=("$rest") edit_old+=("") edit_new+=("")
      ;;
    -) edit_old[edit]+=$rest$'\n' ;;
    +) edit_new[edit]+=$rest$'\n' ;;
    *) refuse "$place: '$key' is none of fault, mistake, needs, quick, in, - and +" ;;
  esac
}

# read_catalogue FOLDER
read_catalogue() {
  local file line number key name
  for file in "$1"/*.faults; do
    [[ -f $file ]] || refuse "$1 holds no .faults file"
    number=0
    while IFS= read -r line || [[ -n $line ]]; do
      number=$((number + 1))
      [[ -n $line && $line != \#* ]] || continue
      key=${line%% *}
      read_line "$file:$number" "$key" "${line:${#key}+1}"
    done <"$file"
  done
  for name in "${faults[@]}"; do
    [[ -n ${mistake_of[$name]:-} ]] || refuse "${place_of[$name]}: $name has no 'mistake'"
    [[ $(files_of "$name") == *lib/* ]] || refuse "${place_of[$name]}: $name changes nothing in lib/"
  done
}

files_of() {
  local edit
  for edit in ${edits_of[$1]:-}; do echo "${edit_file[edit]}"; done
}

is_in_both() { [[ $(files_of "$1") == *reference/* ]]; }

# apply_fault NAME FROM [TO]: edits the files of the tree FROM, and writes them into the tree TO.
# With no TO it only sees that they can be edited.
apply_fault() {
  local name=$1 from=$2 to=${3:-} edit file old new text
  local -A edited=()
  for edit in ${edits_of[$name]}; do
    file=${edit_file[edit]} old=${edit_old[edit]%$'\n'} new=${edit_new[edit]%$'\n'}
    local about="${place_of[$name]}: $name"
    [[ -f $from/$file ]] || refuse "$about: there is no $file"
    [[ -n $old && $old != "$new" ]] || refuse "$about: its edit of $file changes nothing"
    text=${edited[$file]:-$(<"$from/$file")}
    [[ $text == *"$old"* ]] || refuse "$about: $file no longer holds '$old'"
    [[ $text != *"$old"*"$old"* ]] || refuse "$about: $file holds '$old' more than once"
    edited[$file]=${text/"$old"/"$new"}
  done
  [[ -n $to ]] || return 0
  for file in "${!edited[@]}"; do printf '%s\n' "${edited[$file]}" >"$to/$file"; done
}
