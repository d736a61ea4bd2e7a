package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

// record is the scripts' command "record FOLDER KIND COUNT [GAIN]". It writes WAV files of three seconds of plucked
// notes, of drum beats, of a siren or of silence. The length of the folder's name is the seed.
func record(ts *testscript.TestScript, _ bool, args []string) {
	count, gain := 0, 1.0
	_, _ = fmt.Sscan(args[2]+" "+append(args, "1")[3], &count, &gain)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o777))
	for i := range count {
		rng := rand.New(rand.NewPCG(uint64(i), uint64(len(args[0]))))
		rate, hertz, colour, low := 2+2*rng.Float64(), 200+300*rng.Float64(), 0.1+0.8*rng.Float64(), 0.0
		samples := make([]int16, 3*music.SampleRate)
		for n := range samples {
			time := float64(n) / music.SampleRate
			_, phase := math.Modf(time * rate)
			angle, noise := 2*math.Pi*hertz*time, rng.NormFloat64()
			low += colour * (noise - low)
			var x float64
			switch args[1] {
			case "notes":
				x = (math.Sin(angle)+colour*math.Sin(2*angle))*math.Exp(-3*phase) + noise/300
			case "drums":
				x = low*math.Exp(-8*phase) + noise/300
			case "siren":
				x = math.Sin(8*angle + 600*math.Sin(5*time))
			}
			samples[n] = int16(5000 * gain * x)
		}
		var file bytes.Buffer
		for _, field := range []any{
			[]byte("RIFF"), uint32(36 + 2*len(samples)), []byte("WAVEfmt "), uint32(16), []uint16{1, 1},
			[]uint32{music.SampleRate, 2 * music.SampleRate}, []uint16{2, 16},
			[]byte("data"), uint32(2 * len(samples)), samples,
		} {
			ts.Check(binary.Write(&file, binary.LittleEndian, field))
		}
		ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), fmt.Sprint(i, ".wav")), file.Bytes(), 0o600))
	}
}

func TestCommandsOnRecordings(t *testing.T) {
	scripts := testenv.Scripts(t, "testdata/sound")
	scripts.Cmds = map[string]func(*testscript.TestScript, bool, []string){"compose": compose, "record": record}
	testscript.Run(t, scripts)
}
