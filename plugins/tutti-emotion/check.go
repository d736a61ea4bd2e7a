package main

import (
	"context"
	"fmt"
	"sort"

	"github.com/tutti-midi/tutti/models/emotion"
	"github.com/tutti-midi/tutti/models/emotion/train"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
)

type checkVerb struct {
	cli.EvalFlags
	Pairs cli.Count `default:"20" help:"How many calm and energetic recordings to use."`
	cli.SynthFlag
}

func (v *checkVerb) Run(ctx context.Context) error {
	data, midi, recordings, err := openSplit(&v.EvalFlags)
	if err != nil {
		return err
	}
	checker := train.Checker{Synth: v.Synth()}
	if checker.Engine, err = v.Engine(ungated(), nil); err != nil {
		return err
	}
	clips, err := data.Clips(ctx, recordings, int(v.Pairs))
	if len(clips) > 0 {
		err = checkClips(ctx, checker, clips)
	}
	if err != nil || len(midi) == 0 {
		return err
	}
	if err := checker.Synth.Check(); err != nil {
		return err
	}
	if checker.Engine, err = v.Engine(plugin, nil); err != nil {
		return err
	}
	return cli.Monitored(func(m monitor.Monitor) error {
		responses, rendered, err := checker.Responses(ctx, m, data, midi)
		if err == nil {
			fmt.Printf("%v\nSolo playing: %s%% of %d rendered openings get their piece's quadrant.\n",
				responseTable(responses), metrics.Percent(rendered.Quadrant.Mean()), rendered.Pieces)
		}
		return err
	})
}

func checkClips(ctx context.Context, checker train.Checker, clips [][]float32) error {
	drift, err := checker.Drift(ctx, clips[0], clips[len(clips)-1])
	if err != nil {
		return err
	}
	fmt.Printf("Drift: a calm and an energetic clip, each repeated for ten minutes, move by at most %.3f.\n", drift)
	times, err := checker.Crossovers(ctx, clips)
	if err != nil {
		return err
	}
	fmt.Printf("Crossover: in %d joins of opposite arousal, %d cross within 4 s; ",
		len(times), sort.SearchFloat64s(times, 4.01))
	fmt.Printf("the median takes %.1f s and the slowest %.1f s.\n\n", times[len(times)/2], times[len(times)-1])
	encodings, err := checker.Encodings(ctx, clips)
	if err != nil {
		return err
	}
	table := metrics.NewTable("format", "worst change of a clip", "of a moment")
	for _, e := range encodings {
		table.Add(e.Name, e.Clip, e.Step)
	}
	fmt.Println(table)
	return nil
}

func responseTable(responses []train.Response) *metrics.Table {
	table := metrics.NewTable("change", "axis", "pieces",
		"MIDI moves by", "as expected %", "audio moves by", "as expected %")
	for _, r := range responses {
		table.Add(r.Name, emotion.Axes[r.Axis], int(r.Shift[0].Weight), r.Shift[0].Mean(),
			metrics.Percent(r.Right[0].Mean()), r.Shift[1].Mean(), metrics.Percent(r.Right[1].Mean()))
	}
	return table
}
