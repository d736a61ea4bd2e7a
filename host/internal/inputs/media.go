package inputs

import (
	"os"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
)

// Media looks ahead for which of some media the inputs hold. Of the streams it opens only the first, which it keeps
// for [List.Items].
func (l *List) Media(among ...features.Medium) (found []features.Medium, err error) {
	if *l, err = l.Expanded(); err != nil {
		return nil, err
	}
	seen, stored := map[features.Medium]bool{}, List{}
	for _, path := range l.Paths {
		info, err := os.Stat(path)
		if path != "-" && (err != nil || info.IsDir() || info.Mode().IsRegular()) {
			stored.Paths = append(stored.Paths, path)
		} else if l.opened == nil {
			l.opened = new(File(path))
			seen[l.opened.Medium] = true
		}
	}
	missing := func(m features.Medium) bool { return !seen[m] }
	for _, medium := range among {
		for item := range stored.Items([]features.Medium{medium}, &PassedOver{}) {
			seen[item.Medium] = true
			if seen[medium] {
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(among), missing), nil
}
