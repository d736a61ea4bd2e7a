package music

// Chord is a named chord. The zero value is "no chord".
type Chord struct {
	Root    PitchClass
	Quality Quality
	Bass    uint8 // semitones above the root, 0 to 11; 0 is root position
}

// Over returns the chord with the given note in the bass.
func (c Chord) Over(bass PitchClass) Chord {
	c.Bass = uint8(bass.Above(c.Root))
	return c
}

// BassClass returns the note in the bass.
func (c Chord) BassClass() PitchClass { return c.Root.Add(int(c.Bass)) }

// Classes returns the chord's notes. A bass from outside the chord is not among them.
func (c Chord) Classes() ClassSet { return c.Quality.Intervals().Add(int(c.Root)) }

// Essential returns the notes that a player cannot leave out; see Quality.Optional.
func (c Chord) Essential() ClassSet {
	return c.Classes() &^ c.Quality.Optional().Add(int(c.Root))
}

// String returns the Harte label, such as "A:min7/b3", or "N" for no chord.
func (c Chord) String() string {
	if c.Quality == NoChord {
		return "N"
	}
	label := c.Root.String() + ":" + c.Quality.String()
	if c.Bass == 0 {
		return label
	}
	bass := c.Quality.degreeOf(c.Bass)
	bass.step = (bass.step-1)%7 + 1
	return label + "/" + bass.String()
}

// Display returns the chord symbol, spelled for a key, such as "Am7/C", or
// "N.C." for no chord. The zero Key, C major, gives the commonest spellings.
func (c Chord) Display(key Key) string {
	if c.Quality == NoChord {
		return "N.C."
	}
	symbol := c.spellRoot(key).String() + c.Quality.Suffix()
	if c.Bass == 0 {
		return symbol
	}
	bass := c.Spell(c.BassClass(), key)
	if len(bass) > len("Bb") { // nobody writes a double accidental after the slash
		bass = key.Spell(c.BassClass())
	}
	return symbol + "/" + bass
}

// Spell returns the name that a note has in the chord: E# in C# major, Bbb in Cdim7.
func (c Chord) Spell(note PitchClass, key Key) string {
	if !c.Classes().Has(note) {
		return key.Spell(note)
	}
	return (c.spellRoot(key) + c.Quality.degreeOf(uint8(note.Above(c.Root))).fifths()).String()
}

// Notes returns the chord's notes from the root upwards.
func (c Chord) Notes() []PitchClass {
	var notes []PitchClass
	for _, d := range formulas[c.Quality].degrees {
		notes = append(notes, c.Root.Add(int(d.class())))
	}
	return notes
}

// spellRoot keeps the whole chord near the key: Db, but C#m and D#dim.
func (c Chord) spellRoot(key Key) spelling {
	switch {
	case c.Quality.Third() != Minor:
		return key.spell(c.Root, -5)
	case c.Quality.Intervals().Has(6):
		return key.spell(c.Root, -1)
	}
	const dFlat = -5 // any flatter, and the third would be a double flat
	root := key.spell(c.Root, -3)
	if root < dFlat {
		root += 12
	}
	return root
}
