package cli

import (
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/dataset"
)

// SelectionFlags narrow the data by its columns.
type SelectionFlags struct {
	Only    []string `placeholder:"COLUMN=VALUE" sep:"none" help:"Use only pieces with this value. Can be repeated."`
	Without []string `placeholder:"COLUMN=VALUE" sep:"none" help:"Leave out pieces with this value. Can be repeated."`
}

// Selection parses the flags.
func (f *SelectionFlags) Selection() (dataset.Selection, error) {
	var conditions []dataset.Condition
	for _, flag := range slices.Concat(f.Only, f.Without) {
		column, value, ok := strings.Cut(flag, "=")
		if !ok {
			return dataset.Selection{}, command.Usage("%q is not of the form COLUMN=VALUE", flag)
		}
		conditions = append(conditions, dataset.Condition{Column: column, Value: value})
	}
	return dataset.Selection{Only: conditions[:len(f.Only)], Without: conditions[len(f.Only):]}, nil
}

// Select applies the flags, as [dataset.Set.Select] does.
func (f *SelectionFlags) Select(set *dataset.Set, items []*dataset.Item) ([]*dataset.Item, error) {
	selection, err := f.Selection()
	if err != nil {
		return nil, err
	}
	return set.Select(items, selection)
}

// OpenSelected opens one or more data sets as one, which has only the selected items.
func (f *SelectionFlags) OpenSelected(path string, more ...string) (*dataset.Set, error) {
	set, err := dataset.Open(path)
	if err != nil {
		return nil, err
	}
	for _, path := range more {
		other, err := dataset.Open(path)
		if err != nil {
			return nil, err
		}
		set.Append(other)
		set.Path += " with " + path // for messages
	}
	set.Items, err = f.Select(set, set.Items)
	return set, err
}
