package api

import (
	"fmt"
	"slices"
	"strings"
)

// A description may also come as JSON, with each constant under its name in Go.

// UnmarshalText reads a constant's name.
func (t *Type) UnmarshalText(name []byte) error {
	return among(t, string(name), "String", "Integer", "Number", "Boolean", "Object", "List", "Set", "Map", "JSON")
}

// UnmarshalText reads a constant's name.
func (f *Flag) UnmarshalText(name []byte) error {
	return among(f, string(name), "Optional", "Required", "OptionalComputed", "Computed")
}

// UnmarshalText reads a constant's name.
func (o *OnChange) UnmarshalText(name []byte) error {
	return among(o, string(name), "Send", "Replace", "Store", "Refuse")
}

// UnmarshalText reads names that are joined with |.
func (s *Step) UnmarshalText(names []byte) error {
	for name := range strings.SplitSeq(string(names), "|") {
		var bit uint8
		if err := among(&bit, name, "Create", "Read", "Update", "Delete"); err != nil {
			return err
		}
		*s |= 1 << bit
	}
	return nil
}

func among[T ~uint8](constant *T, name string, names ...string) error {
	index := slices.Index(names, name)
	if index < 0 {
		return fmt.Errorf("%q is none of %v", name, names)
	}
	*constant = T(index)
	return nil
}
