package dataset

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestFilesOfANeighbouringSet(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"a/manifest.csv": {Data: []byte("path,set\nown.mid,b\nlent.mid,b\nlost.mid,c\n")},
		"a/own.mid":      {Data: []byte("a")},
		"b/own.mid":      {Data: []byte("b")},
		"b/lent.mid":     {Data: []byte("b")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, where := range []string{"a", "a/manifest.csv"} {
		set, err := Open(filepath.Join(root, where))
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []string{"a", "b", ""} {
			if got, err := set.Items[i].Side(".mid"); string(got) != want || (err != nil) != (want == "") {
				t.Errorf("%s: %s holds %q, error %v", where, set.Items[i].Path, got, err)
			}
		}
	}
}
