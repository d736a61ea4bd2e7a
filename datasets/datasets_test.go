package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const manifest = "path,label,source,split\na.mid,jig,north,train\nb.mid,reel,south,test\n"

var tunes = []set{{"tunes", "tunes", readManifest, []string{"tunes/notes.csv"}}}

// newData makes a DATA folder with one set, whose manifest is given and whose other files are empty.
func newData(t *testing.T, manifest string, files ...string) string {
	t.Helper()
	data := t.TempDir()
	contents := map[string]string{"manifest.csv": manifest}
	for _, name := range files {
		contents[name] = ""
	}
	if err := os.Mkdir(filepath.Join(data, "tunes"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(data, "tunes", name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return data
}

func TestCheckNamesEachDifference(t *testing.T) {
	lists, all := t.TempDir(), []string{"a.mid", "b.mid", "c.mid", "notes.csv"}
	if err := writeLists(tunes, newData(t, manifest, all...), lists); err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string]string{
		"matches: 2 pieces": newData(t, manifest, all...),
		"lacks 1 of the listed pieces, such as b.mid (south, test)": newData(
			t, strings.Replace(manifest, "test", "train", 1), all...),
		"not listed: 1, such as c.mid":        newData(t, manifest+"c.mid,jig,north,train\n", all...),
		"lacks 1 of its files, such as b.mid": newData(t, manifest, "a.mid", "notes.csv"),
		"DATA/tunes/notes.csv is missing":     newData(t, manifest, "a.mid", "b.mid"),
	} {
		var said strings.Builder
		err := check(&said, tunes, data, lists)
		if !strings.Contains(said.String(), want) || (err == nil) != strings.HasPrefix(want, "matches") {
			t.Errorf("got %q and the error %v, want %q", said.String(), err, want)
		}
	}
}

func TestNeedsNamesAllThatIsMissing(t *testing.T) {
	t.Setenv("PATH", "")
	err := needs(sets, t.TempDir())
	for _, want := range []string{"DATA/band ", "DATA/cantometrics/data.csv", "DATA/world ", "ffmpeg", "fluidsynth"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not name %s", err, want)
		}
	}
}

func TestEverySetHasAList(t *testing.T) {
	for _, s := range sets {
		if pieces, err := readColumns(s.list("."), listColumns); len(pieces) == 0 {
			t.Errorf("%s has no pieces: %v", s.name, err)
		}
	}
}
