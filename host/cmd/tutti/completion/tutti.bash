_tutti() {
  local IFS=$'\n'
  COMPREPLY=($(tutti __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _tutti tutti
