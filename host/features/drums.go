package features

import "github.com/tutti-midi/tutti/host/music"

// Drums gives the notes that [Notes] leaves out.
const Drums ID = "drums@1"

var drumsFeature = Feature{
	ID:      Drums,
	Medium:  MIDI,
	Doc:     "A row for each drum that is struck. In General MIDI, the key names the drum.",
	Columns: []string{"key", "velocity"},
	stream:  func(Settings) extractor { return drumCopier{} },
}

type drumCopier struct{}

func (drumCopier) extract(block *Block, _ []*Series, out *Series) {
	for i := range block.Events {
		if e := &block.Events[i]; e.Drum && e.Kind == music.NoteOn {
			out.add(e.Time, float32(e.Number), float32(e.Value))
		}
	}
}
