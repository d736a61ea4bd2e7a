package midifile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

// meta returns a meta event for each text, every one half a second after the event before.
func meta(kind int, texts ...string) (events string) {
	for _, text := range texts {
		events += fmt.Sprintf("64 ff%02x%02x %x ", kind, len(text), text)
	}
	return events
}

func textOf(t *testing.T, file string) music.Text {
	t.Helper()
	data := unhex(file)
	decoded, err := midifile.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	clear(data)
	return decoded.Text
}

func TestTrackNames(t *testing.T) {
	got := textOf(t, pair(1, meta(4, "Fl\xfbte")+meta(3, " ", "Tune \x00", "Later"), meta(3, "Voix chantée"))).Tracks
	want := []music.TrackName{{Name: "Tune", Instrument: "Flûte"}, {Track: 1, Name: "Voix chantée"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestLyrics(t *testing.T) {
	karaoke := meta(1, "@KMIDI KARAOKE FILE", "a remark")
	for _, c := range []struct{ name, first, second, want string }{
		{"lyric events", "", meta(5, "Ca", "f\xe9\r", "and/or ", "thé", "\r\n", "歌"),
			"|Ca@0.5fé@1|and/or @1.5thé@2|歌@3"},
		{"karaoke", karaoke, meta(1, "@TSong", `\One`, " two/", "three", "/four"), "|One@1 two@1.5|three@2|four@2.5"},
		{"other text", meta(1, "a remark"), meta(1, "one", "two"), ""},
		{"karaoke and lyric events", karaoke + meta(5, "a", "b"), meta(1, "a", "b"), "|a@1.5b@2"},
		{"karaoke and a stray lyric event", karaoke + meta(5, "x"), meta(1, "a", "b"), "|a@0.5b@1"},
		{"two singers", meta(5, "a\r", "b"), meta(5, "c", "d"), "|a@0.5|c@0.5|b@1d@1"},
	} {
		got := ""
		for _, lyric := range textOf(t, pair(1, c.first, c.second)).Lyrics {
			if lyric.NewLine {
				got += "|"
			}
			got += fmt.Sprintf("%s@%g", lyric.Text, lyric.Time)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzLyrics(f *testing.F) {
	f.Add("@KMIDI|@Tx|\\One| two/", "Ca|f\xe9\r|\r\n|歌", false)
	f.Add("a\r|b", "\xff\xfe|\x00|/", true)
	f.Fuzz(func(t *testing.T, first, second string, bothLyrics bool) {
		events := func(kind int, text string) string {
			return meta(kind, strings.Split(text[:min(len(text), 127)], "|")...)
		}
		kind := 1
		if bothLyrics {
			kind = 5
		}
		last := 0.0
		for _, lyric := range textOf(t, pair(1, events(kind, first), events(5, second))).Lyrics {
			if lyric.Time < last || lyric.Text == "" || !utf8.ValidString(lyric.Text) ||
				strings.Trim(lyric.Text, "\r\n") != lyric.Text {
				t.Fatalf("after %g s: %+v", last, lyric)
			}
			last = lyric.Time
		}
	})
}
