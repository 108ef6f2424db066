# Completion for muster. It asks the program what exists, so it knows the user's own rules too.

# PROGRAM RULES CHECK TYPED: the check's inputs, or once TYPED has its "=", the values of that input.
_muster_inputs() {
    "$1" show "$2" "$3" --json 2>/dev/null | awk -F '"' -v typed="$4" '
        !/"required":/ { next }
        index(typed, $4 "=") == 1 { for (i = 2; i <= NF; i++) if ($i == "value") print $(i + 2) }
        index(typed, $4 "=") == 1 && /"type": "flag"/ { print "yes\nno" }
        typed !~ /=/ { print $4 (/"type": "flag"/ ? "" : "=") }'
}

# PROGRAM RULES KINDS: the names of the rules of those kinds, which are given as "check|chart".
_muster_rules() {
    "$1" show "$2" --csv 2>/dev/null | awk -F , -v kinds="^($3)\$" '$1 ~ kinds { print $2 }'
}

_muster() {
    local program=${1/#\~/$HOME} line=${COMP_LINE:0:COMP_POINT}
    local typed=${line##* } words=() plain=() command help word skip='' candidates='' files=''
    read -ra words <<<"${line%"$typed"}"
    command=${words[1]-}
    help=$("$program" ${command:+"$command"} --help 2>/dev/null)

    # Leaves out options and their values.
    for word in "${words[@]:2}"; do
        [[ $skip || $word == --* ]] || plain+=("${word/#\~/$HOME}")
        [[ $word == --* && $help == *"  $word "[A-Z]* ]] && skip=yes || skip=''
    done
    local rules_at=0 check_at=1 askable='check|chart|table|modifiers|choice|scenario'
    case $command in
    diff) check_at=2 ;;
    new) rules_at=1 ;;
    esac

    if [[ -z $command ]]; then
        candidates=$(awk '/^  [a-z]/ && $1 != "muster" { print $1 }' <<<"$help")$'\n--help\n--version'
    elif [[ $skip ]]; then
        case ${words[-1]} in
        --roster | --game) files='*' ;;
        --best | --worst) candidates=$(_muster_rules "$program" "${plain[0]-}" choice) ;;
        --vs | --chart) candidates=$(_muster_rules "$program" "${plain[0]-}" "$askable") ;;
        esac
    elif [[ $typed == -* ]]; then
        candidates=$(awk '/^  --/ { print $1 }' <<<"$help")$'\n--help'
    elif [[ $command == @(import|play) ]]; then
        [[ $command == play && ${#plain[@]} -gt 0 ]] || files='*'
    elif [[ $command == @(check|fmt) ]]; then
        files='*.rules'
    elif [[ $command == test ]] || ((${#plain[@]} >= rules_at && ${#plain[@]} < rules_at + check_at)); then
        candidates=$("$program" list --csv | awk -F , '$2 == "ruleset" { print $1 }')
        files='*.rules'
    elif [[ $command != @(show|roll|odds|sim|diff|tune|export) ]]; then
        return
    elif ((${#plain[@]} == check_at)); then
        candidates=$(_muster_rules "$program" "${plain[check_at - 1]}" "$askable")
    else
        candidates=$(_muster_inputs "$program" "${plain[check_at - 1]}" "${plain[check_at]}" "$typed")
    fi

    # Not compgen -W, which would expand what a file's author wrote.
    COMPREPLY=()
    while IFS= read -r word; do
        [[ $word && $word == "${typed##*=}"* ]] && COMPREPLY+=("$word")
    done <<<"$candidates"
    if [[ $files ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -d -- "$typed"; compgen -f -X "!$files" -- "$typed")
    fi
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -F _muster muster
