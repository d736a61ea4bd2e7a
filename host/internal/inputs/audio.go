package inputs

import "github.com/tutti-midi/tutti/host/audio"

// audio begins to read the item as a recording.
func (it Item) audio() (*audio.Reader, error) {
	if it.Path != "" {
		reader, err := audio.Open(it.Path)
		return reader, withoutPath(err)
	}
	stream, err := it.Open()
	if err != nil {
		return nil, err
	}
	return audio.NewClosingReader(stream)
}
