package api

// Upload names the attributes that go with one whose value is sent as a file.
type Upload struct {
	// Path holds a file to read in its place, and Digest the SHA-256 of whichever is sent.
	Path, Digest string
	// FileName is empty if the file is the whole body, which has no place for a name.
	FileName string
}

// Uploads returns the attributes that are sent as files.
func (r *Resource) Uploads() (found []Attribute) {
	for _, a := range r.Attributes {
		if a.Upload.Digest != "" {
			found = append(found, a)
		}
	}
	return found
}
