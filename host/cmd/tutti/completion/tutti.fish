function __tutti_offers
    set -l typed (commandline -ct)
    tutti __complete (commandline -opc)[2..] "$typed" 2>/dev/null
end
complete -c tutti -a '(__tutti_offers)'
