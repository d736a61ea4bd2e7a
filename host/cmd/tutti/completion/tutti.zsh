_tutti() {
  local -a offers
  offers=(${(f)"$(tutti __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#offers )); then compadd -- $offers; else _files; fi
}
compdef _tutti tutti
