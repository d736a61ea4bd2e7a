package tutti

import (
	"go/parser"
	"go/token"
	"io/fs"
	"strings"
	"testing"
)

func TestTheSourceHoldsEveryPackageThatItImports(t *testing.T) {
	const module = "github.com/tutti-midi/tutti/"
	imports := 0
	err := fs.WalkDir(Source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, _ := Source.ReadFile(path)
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if dir, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				imports++
				if files, _ := fs.Glob(Source, dir+"/*.go"); len(files) == 0 {
					t.Errorf("%s imports %s, which is not embedded", path, dir)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("found %d imports: %v", imports, err)
	}
}
