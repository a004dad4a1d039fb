package engine

// Memory is what a resource keeps beside its state, as JSON, until its next update.
type Memory struct {
	Imported bool `json:"imported,omitempty"`
	// Reads counts the stored reads since the import, up to 3.
	Reads int `json:"reads,omitempty"`
	// Unremoved holds the paths of values that the API kept when asked to remove them.
	Unremoved []string `json:"unremoved,omitempty"`
}

// isAdopting reports whether this is the first apply after an import. The import makes one read, and
// the plan another. A provider hears nothing of an apply with no changes but the read before it.
func (m Memory) isAdopting() bool {
	return m.Imported && m.Reads <= 2
}
