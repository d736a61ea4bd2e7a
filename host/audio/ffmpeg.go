package audio

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// ErrNeedsFFmpeg means that the format is not built in and ffmpeg is not installed.
var ErrNeedsFFmpeg = errors.New(
	"this is not plain WAV, FLAC, or MP3 at 32 kHz or more: install ffmpeg to read other formats")

var errNoSoundTrack = errors.New("this video has no sound track")

// containers are the formats that hold their own sound. A playlist would make ffmpeg read the files that it names.
const containers = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,eac3,flac,flv,matroska,mov," +
	"mp3,mpc,mpc8,mpeg,mpegts,nistsphere,ogg,tta,voc,w64,wav,wv"

// ffmpeg decodes in another process, and leaves mixing and resampling to this one, so that all formats sound alike.
type ffmpeg struct {
	decoder
	log  ffmpegLog
	wait func() error
}

// ffmpegInput is where ffmpeg reads from. It may use no other protocols, which keeps it from the network.
type ffmpegInput struct {
	protocols, address string
	options            []string
	stream             io.Reader
}

// fromFile has a prefix, which keeps a name from being read as an option or an address.
func fromFile(path string) ffmpegInput {
	return ffmpegInput{protocols: "file", address: "file:" + path}
}

func fromPipe(stream io.Reader, options ...string) ffmpegInput {
	return ffmpegInput{"pipe", "pipe:0", options, stream}
}

// fromCache lets ffmpeg seek in a stream. It keeps a copy in a file that it unlinks before it writes anything.
func fromCache(stream io.Reader) ffmpegInput {
	return ffmpegInput{"cache,pipe", "cache:pipe:0", []string{"-read_ahead_limit", "-1"}, stream}
}

// startFFmpeg starts a process that ends when the reader is closed, if not before.
func (r *Reader) startFFmpeg(input ffmpegInput) (_ decoder, rate int, err error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, 0, ErrNeedsFFmpeg
	}
	cmd := exec.Command(program, slices.Concat(
		[]string{"-nostdin", "-v", "level+warning", "-protocol_whitelist", input.protocols},
		input.options,
		[]string{"-format_whitelist", containers, "-i", input.address},
		[]string{"-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1"},
	)...)
	f := &ffmpeg{log: ffmpegLog{address: input.address}}
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = input.stream, &f.log, time.Second
	cmd.SysProcAttr = ownProcessGroup()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, 0, fmt.Errorf("starting ffmpeg: %w", err)
	}
	f.wait = sync.OnceValue(func() error {
		_ = out.Close()
		err := cmd.Wait()
		if _, exited := errors.AsType[*exec.ExitError](err); exited {
			return fmt.Errorf("ffmpeg says: %s", cmp.Or(f.log.failure, err.Error()))
		}
		return err
	})
	r.cleanUp = append(r.cleanUp, func() {
		_ = cmd.Process.Kill()
		_ = f.wait()
	})
	f.decoder, rate, err = openWAV(bufio.NewReader(out))
	switch {
	case !errors.Is(err, errWAVHeader) || f.wait() == nil:
		return f, rate, err
	case f.log.noSound:
		return nil, 0, errNoSoundTrack
	}
	return nil, 0, fmt.Errorf("this is damaged or is not audio (%w)", f.wait())
}

func (f *ffmpeg) next() ([]float32, error) {
	samples, err := f.decoder.next()
	switch {
	case !errors.Is(err, io.EOF):
		return samples, err
	case f.wait() != nil:
		return nil, f.wait()
	case f.log.loss != "":
		return nil, fmt.Errorf("%w or damaged (ffmpeg says: %s)", errCutShort, f.log.loss)
	}
	return nil, io.EOF
}

// ffmpegLog keeps what matters of ffmpeg's messages, without the names of its input and its components.
type ffmpegLog struct {
	address string
	line    []byte
	failure string // the first error
	loss    string // the first warning that audio was skipped
	noSound bool
}

var (
	ffmpegTags  = regexp.MustCompile(`^(\[[^]]*\] )*`)
	ffmpegError = regexp.MustCompile(`\[(error|fatal|panic)\]`)
	ffmpegLoss  = regexp.MustCompile(`(?i)packet corrupt|corrupt (input|decoded)|ended prematurely|partial file|` +
		`error (while decoding|submitting packet|during demuxing)|decoding error|input/output error`)
)

func (l *ffmpegLog) Write(p []byte) (int, error) {
	const limit = 8192
	for part := range bytes.Lines(p) {
		l.line = append(l.line, part[:min(len(part), limit-len(l.line))]...)
		if part[len(part)-1] == '\n' {
			l.parseLine(strings.ReplaceAll(string(l.line), l.address+": ", ""))
			l.line = l.line[:0]
		}
	}
	return len(p), nil
}

func (l *ffmpegLog) parseLine(line string) {
	tags := ffmpegTags.FindString(line)
	text := strings.TrimRight(line[len(tags):], ".\r\n")
	// The cache reports an error whenever it is asked for a pipe's length.
	if ffmpegError.MatchString(tags) && !strings.Contains(text, "failed to seekback") {
		l.failure = cmp.Or(l.failure, text)
	}
	if ffmpegLoss.MatchString(text) {
		l.loss = cmp.Or(l.loss, text)
	}
	l.noSound = l.noSound || strings.Contains(text, "matches no streams")
}
