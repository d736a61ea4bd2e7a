package dataset

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLinkFindsFilesInNeighbouringSets(t *testing.T) {
	root := files{
		"mixed/manifest.csv": "path,set\na.mid,mixed\nb.mid,other\n", "mixed/a.mid": "mixed",
		"other/other.tar.gz": files{"manifest.csv": "path\nb.mid\n", "b.mid": "other"}.tar(t),
	}.folder(t)
	for _, where := range []string{"mixed", "mixed/manifest.csv"} {
		set, err := Open(filepath.Join(root, where))
		check(t, err)
		check(t, set.Link())
		for _, item := range set.Items {
			file, err := item.Open()
			check(t, err)
			if got, _ := io.ReadAll(file); string(got) != item.Get("set") {
				t.Errorf("%s of %s holds %q", item.Path, where, got)
			}
			check(t, file.Close())
		}
	}

	check(t, os.RemoveAll(filepath.Join(root, "other")))
	set, err := Open(filepath.Join(root, "mixed"))
	check(t, err)
	if err := set.Link(); err == nil || !strings.Contains(err.Error(), `the data set "other"`) {
		t.Errorf("without the neighbour: %v", err)
	}
}
