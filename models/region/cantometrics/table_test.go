package cantometrics

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/table"
	"github.com/tutti-midi/tutti/internal/testenv"
)

func read(text string, numbers Numbers) (*Table, error) {
	rows, err := table.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Read(rows, numbers)
}

// describe gives each song as "id: line=states ...", or with its error.
func describe(songs *Table) string {
	var texts []string
	for _, song := range songs.Songs {
		text := song.ID + ":"
		for _, line := range song.Coding.Lines() {
			text += fmt.Sprintf(" %d=%v", line, song.Coding[line])
		}
		if song.Err != nil {
			text = song.ID + ": " + song.Err.Error()
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}

func TestEveryFormGivesTheSameSongs(t *testing.T) {
	const want = "a: 4=4 17=7 10 24=9\nb: 4=13 24=11"
	for name, text := range map[string]string{
		"masks": "song_id,Preferred_name,society_id,line_4,line_17,line_24\n" +
			"a,X,1,16,1152,512\nb,Y,2,8192,0,2048",
		"masks as floats": "song_id,line_4,line_17,line_24\na,1.6E+01,\"1,152\",512.0\nb,8 192,NaN,2048.00",
		"states":          "id,line_4,line_17,line_24\na,4,7 10,9\nb,13,,11",
		"lists":           "Song;Line 4;L17;24\na;4;7, 10;9\nb;13;n/a;11",
		"bare numbers":    "Codings of 2024\nID,4,17,24\na,4,7/10,9\nb,13,?,11",
		"names": "Title,Texture,Phrase length,24. Tempo\n" +
			"a,MONOPHONY,medium + ShortPhrases,9 (moderate tempo)\nb,Polyphony,-,fast",
		"title rows": "Line 4\n\nid,line_4,line_17,line_24,notes\na,4,7 and 10,9,12\n,,,\n" +
			"b,１３,,11\n,,,,to do\n```",
		"CLDF": "song_id,society_id,var_id,code,ID\na,1,line_4,4,r1\nb,2,line_4,13,r2\n" +
			"a,1,line_17,7,r3\na,1,line_17,10,r4\nb,2,line_17,0,r5\na,1,line_24,9,r6\nb,2,line_24,11,r7",
		"long masks": "canto_coding_id,var_id,code\na,line_4,16\na,line_17,1152\n" +
			"a,line_24,512\nb,line_4,8192\nb,line_24,2048",
		"long, pasted": "id,line,state\na,4,4\n,17,7&10\n,Tempo,9\nid,line,state\nb,4,13\n,24,11",
	} {
		if songs, err := read(text, Detect); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := describe(songs); got != want || len(songs.Warnings) > 0 {
			t.Errorf("%s:\n%s\n%v", name, got, songs.Warnings)
		}
	}
}

func TestNumbersAreNeverGuessed(t *testing.T) {
	for text, asMasks := range map[string]string{
		"id,line_1,line_16\na,4,8": "a: 1=2 16=3",
		"id,line_4\na,2":           "a: 4=1", // a slip, or a mask
		"id,line_16\na,14":         "a: 16=1 2 3",
	} {
		if _, err := read(text, Detect); !errors.Is(err, ErrAmbiguous) {
			t.Errorf("%q: %v", text, err)
		}
		if songs, _ := read(text, BitMasks); describe(songs) != asMasks {
			t.Errorf("%q as masks: %s", text, describe(songs))
		}
	}
	if _, err := read("id,line_4,line_24\na,16,512\nb,7,9", Detect); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("half and half: %v", err)
	}
	if songs, err := read("id,line,state\na,1,4", Detect); err != nil || describe(songs) != "a: 1=4" {
		t.Errorf("a header that says state: %v", err)
	}
}

func TestABadRowFailsAlone(t *testing.T) {
	const tempos = "its states are 1 very slow, 3 quite slow, 5 slow, 9 moderate tempo, 11 fast, 13 very fast"
	for cell, want := range map[string]string{
		"7":      `row 2: line 24 (tempo) has no state "7"; ` + tempos,
		"32":     `row 2: line 24 (tempo) has no state "32"`,
		"5 7":    `has no state "5 7"`,
		"very":   `has no state "very"`,
		"5 fast": `has no state "5 fast"`,
		"-5":     `has no state "-5"`,
		"5.5":    `has no state "5.5"`,
		"5,9":    "row 2: it has 4 cells and the header 3",
	} {
		songs, err := read("id,line_4,line_24\na,4,"+cell+"\nb,7,9", Detect)
		if err != nil {
			t.Fatal(cell, err)
		}
		if got := describe(songs); !strings.Contains(got, want) || !strings.HasSuffix(got, "\nb: 4=7 24=9") {
			t.Errorf("%s: %s", cell, got)
		}
	}
}

func TestBadTables(t *testing.T) {
	for text, want := range map[string]string{
		"path,split\na.mid,test":  "not a table of Cantometric codings",
		"id,line_4":               "no songs",
		"id,line_24,Tempo\na,5,5": "are both line 24",
	} {
		if _, err := read(text, Detect); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	if songs, _ := read("id,line_24\na,5\nTotal,5", Detect); len(songs.Songs) != 1 || len(songs.Warnings) != 1 {
		t.Errorf("a row of totals: %s", describe(songs))
	}
	songs, _ := read("id,line_4,line_38,Tempoo\na,7,5,5", Detect)
	if !strings.Contains(fmt.Sprint(songs.Warnings), "line_38, Tempoo") {
		t.Errorf("warnings: %v", songs.Warnings)
	}
}

func TestBookAgreesWithTheGlobalJukebox(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "cantometrics/codes.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := table.Read(file)
	if err != nil || len(rows) != 1+StateCount {
		t.Fatal(len(rows), err)
	}
	for i, row := range rows[1:] {
		line, name := parseLine(row.Cells[0]), row.Cells[3]
		state, _ := strconv.Atoi(row.Cells[1])
		if line.asState(state) == 0 || line.Index(state) != i || name != "" && line.parseState(name) != Of(state) {
			t.Errorf("%v, state %d, %s", line, state, name)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("song_id,line_4,line_17\na,16,1152")
	f.Add("id,line,state\na,Tempo,slow + 9")
	f.Fuzz(func(t *testing.T, text string) {
		songs, err := read(text, Detect)
		if err != nil {
			return
		}
		for _, song := range songs.Songs {
			for line, states := range song.Coding {
				if states&^Line(line).States() != 0 {
					t.Errorf("line %d has the states %v", line, states)
				}
			}
		}
	})
}
