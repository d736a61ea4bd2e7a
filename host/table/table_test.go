package table

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func cells(t *testing.T, text string) (all [][]string) {
	t.Helper()
	rows, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		all = append(all, row.Cells)
	}
	return all
}

func TestEveryWayOfSavingGivesTheSameCells(t *testing.T) {
	const clean = "id,name,states\n1,Gołąbek,\"1,4\"\n2,Bach,7\n"
	want := [][]string{{"id", "name", "states"}, {"1", "Gołąbek", "1,4"}, {"2", "Bach", "7"}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":      clean,
		"bom":        "\uFEFF" + clean,
		"utf-16":     utf16,
		"crlf":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":         strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons": "id;name;states\n1;Gołąbek;1,4\n2;Bach;7",
		"tabs":       "id\tname\tstates\n1\tGołąbek\t1,4\n2\tBach\t7\n",
		"spaces":     "id, name , states\n\n,,\n1, Gołąbek, \"1,4\"\n 2,Bach ,7\n,,\n",
	} {
		if got := cells(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCellsAreValidText(t *testing.T) {
	for _, mark := range []string{"", "\uFEFF"} {
		if got := cells(t, mark+"Jos\xe9,1\n"); got[0][0] != "Jos\uFFFD" {
			t.Errorf("got %q", got)
		}
	}
}

func TestRowsKeepTheirLineNumbers(t *testing.T) {
	rows, err := Read(strings.NewReader("My songs, 2026\n\na;b\n\"two\nlines\";2\n3;4\n"))
	if err != nil || len(rows) != 4 || rows[1].Line != 3 || rows[3].Line != 6 || len(rows[3].Cells) != 2 {
		t.Fatalf("got %v, %v", rows, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,2\n\"3,4\n5,6\n7,8\n":   "line 3 opens a quotation mark",
		"PK\x03\x04\x00\x00":            "not a text table",
		strings.Repeat("a", MaxBytes+1): "over 64 MB",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a,b\n\"1\n\",2\n")
	f.Add("\xff\xfea\x00;\x00b\x00")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := Read(strings.NewReader(text))
		for i, row := range rows {
			if len(row.Cells) == 0 || i > 0 && row.Line <= rows[i-1].Line {
				t.Fatalf("row %d of %v is empty or out of order", i, rows)
			}
		}
	})
}
