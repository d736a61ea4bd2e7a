package dataset

import (
	"fmt"
	"os"
	"path/filepath"
)

// setColumn names the data set that holds an item's file, in a manifest that borrows from its neighbours.
const setColumn = "set"

// Neighbour opens another data set, from the folder that holds this one's folder.
func (s *Set) Neighbour(name string) (*Set, error) {
	folder := s.Path
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	return Open(filepath.Join(folder, "..", name))
}

// Link finds each file that the set lacks in the [Set.Neighbour] that the item's column "set" names.
// Call it before the set is shared.
func (s *Set) Link() error {
	stores := map[string]*store{}
	for _, item := range s.Items {
		name := item.Get(setColumn)
		if name == "" || item.store.has(item.Path) {
			continue
		}
		if stores[name] == nil {
			other, err := s.Neighbour(name)
			if err != nil {
				return fmt.Errorf("%s lists files of the data set %q: %w", s.Path, name, err)
			}
			stores[name] = other.store
		}
		item.store = stores[name]
	}
	return nil
}
