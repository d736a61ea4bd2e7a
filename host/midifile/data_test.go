package midifile_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/internal/testenv"
)

var dataSets = []string{"chord/chords.tar.gz", "emotion/midi.tar.gz", "melody/melody.tar.gz", "style/style.tar.gz"}

// eachFile visits the MIDI files of a data set, with their numbers.
func eachFile(t testing.TB, set string, visit func(i int, name string, data []byte)) {
	archive, err := os.Open(testenv.Data(t, set))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		t.Fatal(err)
	}
	for files, count := tar.NewReader(unzipped), 0; ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) && count > 0 {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(strings.ToLower(filepath.Ext(header.Name)), ".mid") {
			data := make([]byte, header.Size)
			if _, err := io.ReadFull(files, data); err != nil {
				t.Fatal(err)
			}
			visit(count, header.Name, data)
			count++
		}
	}
}

func TestPublicCases(t *testing.T) { checkCases(t, testenv.Data(t, "midi-cases/jazz-soft"), 72) }

func TestEveryFileInTheDataSetsReads(t *testing.T) {
	for _, set := range dataSets {
		t.Run(filepath.Dir(set), func(t *testing.T) {
			eachFile(t, set, func(i int, name string, data []byte) {
				file, err := midifile.Decode(data)
				if err != nil || len(file.Notes) == 0 {
					t.Fatalf("%s: no notes, error %v", name, err)
				}
				if i%100 == 0 && !agreesWithGomidi(t, data, file) {
					t.Errorf("%s: gomidi reads other notes", name)
				}
				file.Recycle()
			})
		})
	}
}

// BenchmarkDataSets times Decode, Events and gomidi's ReadFrom in turn on the
// same files, one in twenty of each set.
func BenchmarkDataSets(b *testing.B) {
	for _, set := range dataSets {
		b.Run(filepath.Dir(set), func(b *testing.B) {
			var sample [][]byte
			var files []*midifile.File
			notes := 0
			eachFile(b, set, func(i int, _ string, data []byte) {
				if file, err := midifile.Decode(data); i%20 == 0 && err == nil {
					sample, files, notes = append(sample, data), append(files, file), notes+len(file.Notes)
				}
			})
			var decode, recycling, events, gomidi time.Duration
			for b.Loop() {
				decode += timeEach(sample, 40, func(data []byte) { _, _ = midifile.Decode(data) })
				recycling += timeEach(sample, 40, func(data []byte) {
					file, _ := midifile.Decode(data)
					file.Recycle()
				})
				events += timeEach(files, 40, func(file *midifile.File) { file.Events() })
				gomidi += timeEach(sample, 1, func(data []byte) { _, _ = smf.ReadFrom(bytes.NewReader(data)) })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(decode)/float64(b.N*notes), "decode-ns/note")
			b.ReportMetric(float64(events)/float64(b.N*notes), "events-ns/note")
			b.ReportMetric(float64(gomidi)/float64(b.N*notes), "gomidi-ns/note")
			b.ReportMetric(float64(gomidi)/float64(decode), "times-gomidi")
			b.ReportMetric(float64(gomidi)/float64(recycling), "times-gomidi-recycling")
		})
	}
}

// timeEach returns the mean time of a pass over the items.
func timeEach[T any](items []T, passes int, do func(T)) time.Duration {
	start := now()
	for range passes {
		for _, item := range items {
			do(item)
		}
	}
	return (now() - start) / time.Duration(passes)
}
