package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// A Condition is a value in a column. Letter case does not count.
type Condition struct{ Column, Value string }

// Holds reports whether a row meets the condition. Get returns the row's cell in a column.
func (c Condition) Holds(get func(column string) string) bool {
	return strings.EqualFold(get(c.Column), c.Value)
}

// A Selection picks the rows that meet the conditions of Only, and none of Without. Those of Only that are on one
// column are alternatives.
type Selection struct{ Only, Without []Condition }

// Keeps reports whether the selection picks a row.
func (s Selection) Keeps(get func(column string) string) bool {
	met := map[string]bool{}
	for _, c := range s.Only {
		met[columnName(c.Column)] = met[columnName(c.Column)] || c.Holds(get)
	}
	return !slices.ContainsFunc(s.Only, func(c Condition) bool { return !met[columnName(c.Column)] }) &&
		!slices.ContainsFunc(s.Without, func(c Condition) bool { return c.Holds(get) })
}

// Select returns the items that a selection picks. It is an error if no item of the set meets one of its conditions,
// or if none is left.
func (s *Set) Select(items []*Item, selection Selection) ([]*Item, error) {
	for _, c := range slices.Concat(selection.Only, selection.Without) {
		if err := s.Require(c.Column); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(s.Items, func(item *Item) bool { return c.Holds(item.Get) }) {
			return nil, fmt.Errorf("no file of %s has %s=%s; it has: %s",
				s.Path, c.Column, c.Value, firstFew(Values(s.Items, c.Column)))
		}
	}
	if items = Filter(items, func(item *Item) bool { return selection.Keeps(item.Get) }); len(items) == 0 {
		return nil, fmt.Errorf("the selection leaves no files of %s", s.Path)
	}
	return items, nil
}

func firstFew(values []string) string {
	const most = 20
	if len(values) > most {
		values = append(values[:most], "...")
	}
	return strings.Join(values, ", ")
}
