package play

// classServices is the part of a Hub that classes add.
type classServices struct{}

func (*Hub) startClasses() {}
