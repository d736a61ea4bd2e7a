package audio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"
)

// ErrNeedsFFmpeg means that the format is not built in and ffmpeg is not installed.
var ErrNeedsFFmpeg = errors.New("this is not plain WAV, FLAC, or MP3 at 32 kHz or more: install ffmpeg to read other formats")

// containers are the formats that hold their own sound. A playlist would make ffmpeg read the files that it names.
const containers = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpc,mpc8,mpeg,mpegts,nistsphere,ogg,tta,voc,w64,wav,wv"

// ffmpeg decodes in another process, and leaves mixing and resampling to this one, so that all formats sound alike.
type ffmpeg struct {
	decoder
	wait func() error
}

// startFFmpeg decodes the file at a path or, without one, the stream.
func (r *Reader) startFFmpeg(stream io.Reader, path string) error {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return ErrNeedsFFmpeg
	}
	// The prefix keeps a name from being read as an option or an address, and
	// the list of protocols keeps a playlist from reaching the network.
	protocol, input := "pipe", "pipe:0"
	if path != "" {
		protocol, input, stream = "file", "file:"+path, nil
	}
	cmd := exec.Command(program, "-nostdin", "-v", "error", "-xerror", "-protocol_whitelist", protocol,
		"-format_whitelist", containers, "-i", input, "-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1")
	complaint := &firstBytes{}
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = stream, complaint, time.Second
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("starting ffmpeg: %w", err)
	}
	f := &ffmpeg{wait: sync.OnceValue(func() error {
		_ = out.Close()
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("ffmpeg says: %s", complaint.reason(input, err))
		}
		return nil
	})}
	r.cleanUp = append(r.cleanUp, func() {
		_ = cmd.Process.Kill()
		_ = f.wait()
	})
	if f.decoder, r.rate, err = openWAV(bufio.NewReader(out)); errors.Is(err, errWAVHeader) && f.wait() != nil {
		return fmt.Errorf("this is damaged or is not audio (%w)", f.wait())
	}
	r.decoder = f
	return err
}

func (f *ffmpeg) next() ([]float32, error) {
	samples, err := f.decoder.next()
	if errors.Is(err, io.EOF) && f.wait() != nil {
		return nil, f.wait()
	}
	return samples, err
}

// firstBytes keeps the start of what is written to it.
type firstBytes struct{ kept []byte }

func (f *firstBytes) Write(p []byte) (int, error) {
	const limit = 4096
	f.kept = append(f.kept, p[:min(len(p), limit-len(f.kept))]...)
	return len(p), nil
}

var ffmpegComponent = regexp.MustCompile(`^(\[[^]]*\] )+`)

// reason returns ffmpeg's first complaint, without the names of its input and its component.
func (f *firstBytes) reason(input string, exit error) string {
	line, _, _ := strings.Cut(strings.ReplaceAll(string(f.kept), input+": ", ""), "\n")
	if line = strings.TrimRight(ffmpegComponent.ReplaceAllString(line, ""), ".\r"); line == "" {
		return exit.Error()
	}
	return line
}
