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
func (c Chord) Display(key Key) string { return c.display(c.spellRoot(key), key) }

// DisplayBeside is Display for another name of the first chord, whose spelling it shares: Gb/Eb beside Ebm7.
func (c Chord) DisplayBeside(first Chord, key Key) string {
	root := first.spell(c.Root, key)
	if c.Root == first.Root || first.Classes().Has(c.Root) && gFlat <= root && root <= aSharp {
		return c.display(root, key)
	}
	return c.Display(key)
}

func (c Chord) display(root spelling, key Key) string {
	if c.Quality == NoChord {
		return "N.C."
	}
	symbol := root.String() + c.Quality.Suffix()
	if c.Bass == 0 {
		return symbol
	}
	return symbol + "/" + c.spellBass(root, key).String()
}

// spellBass spells the bass as a degree of the chord, unless that gives a name that nobody writes after a slash. Cb
// and Fb need a key that has them, and E# and B# must be the chord's third or in the key.
func (c Chord) spellBass(root spelling, key Key) spelling {
	d, inKey := c.Quality.degreeOf(c.Bass), key.spell(c.BassClass(), -3)
	if !c.Classes().Has(c.BassClass()) {
		if key.Scale().Classes().Has(c.BassClass()) {
			return inKey
		}
		if c.Bass == 6 {
			d = degree{4, 1}
		}
	}
	bass := root + d.fifths()
	switch {
	case bass == inKey || d.step == 3 && aSharp < bass && bass <= bSharp:
		return bass
	case bass < gFlat:
		return bass + 12
	case bass > aSharp:
		return bass - 12
	}
	return bass
}

// Spell returns the name that a note has in the chord: E# in C# major, Bbb in Cdim7.
func (c Chord) Spell(note PitchClass, key Key) string {
	if !c.Classes().Has(note) {
		return key.Spell(note)
	}
	return c.spell(note, key).String()
}

func (c Chord) spell(note PitchClass, key Key) spelling {
	return c.spellRoot(key) + c.Quality.degreeOf(uint8(note.Above(c.Root))).fifths()
}

// Notes returns the chord's notes from the root upwards.
func (c Chord) Notes() []PitchClass {
	var notes []PitchClass
	for d := range c.Quality.degrees(c.Quality) {
		notes = append(notes, c.Root.Add(int(d.class())))
	}
	return notes
}

// spellRoot keeps the whole chord near the key: Db, but C#m and D#dim.
func (c Chord) spellRoot(key Key) spelling {
	switch {
	case c.Quality.Third() != Minor:
		return key.spell(c.Root, -5)
	case c.Quality.isDiminished():
		return key.spell(c.Root, -1)
	}
	root := key.spell(c.Root, -3)
	if root < gFlat || root == gFlat && !key.Scale().Classes().Has(c.Root) { // its third is a double flat
		root += 12
	}
	return root
}
