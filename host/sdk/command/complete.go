package command

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// CompleteVerb is the hidden first argument with which a shell asks what may follow some words.
const CompleteVerb = "__complete"

// Complete returns what may follow the words, the last of which is still being typed.
// If there is nothing, the shell offers file names.
func Complete(parser *kong.Kong, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	node, before, typed := parser.Model.Node, words[:len(words)-1], words[len(words)-1]
	for _, word := range before {
		if i := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
			node = node.Children[i]
		}
	}
	var offers []string
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool() {
			return Matching(flag.EnumSlice(), typed)
		}
		if strings.HasPrefix(typed, "-") {
			offers = append(offers, "--"+flag.Name)
		}
	}
	for _, child := range node.Children {
		if !child.Hidden {
			offers = append(offers, child.Name)
		}
	}
	for _, argument := range node.Positional {
		offers = append(offers, argument.EnumSlice()...)
	}
	return Matching(offers, typed)
}

// Matching returns the offers that start with what is typed.
func Matching(offers []string, typed string) []string {
	return slices.DeleteFunc(offers, func(offer string) bool { return offer == "" || !strings.HasPrefix(offer, typed) })
}
