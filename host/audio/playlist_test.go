package audio

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tutti-midi/tutti/internal/testenv"
)

func TestAPlaylistIsNotFollowed(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	var wav bytes.Buffer
	if err := WriteWAV(&wav, make([]float32, 5000)); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for name, data := range map[string][]byte{
		"other.wav": wav.Bytes(), "list.m4a": []byte("ffconcat version 1.0\nfile other.wav\n"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(folder)
	list := contents(t, "list.m4a")
	for _, input := range []ffmpegInput{fromCache(bytes.NewReader(list)), fromPipe(bytes.NewReader(list))} {
		var r Reader
		if _, _, err := r.startFFmpeg(input); err == nil {
			t.Error("a stream led to the file that it names")
		}
		r.Close()
	}
	if samples, err := ReadFile(filepath.Join(folder, "list.m4a")); err == nil {
		t.Errorf("read %d samples of the file that the playlist names", len(samples))
	}
}
