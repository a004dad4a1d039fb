package client

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// File is a member of a request's body that is sent as a file: in a multipart form, or as the whole body.
type File struct {
	// Path is empty if the file is Content.
	Path, Content string
	Name          string
	// Digest is the SHA-256 that was planned, in hex. Other bytes are never sent to their end.
	Digest string
}

func (f File) open() (content io.ReadCloser, size int64, err error) {
	if f.Path == "" {
		return io.NopCloser(strings.NewReader(f.Content)), int64(len(f.Content)), nil
	}
	// To open a pipe would block, and it could be read only once.
	about, err := os.Stat(f.Path)
	if err != nil {
		return nil, 0, err
	}
	if !about.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", f.Path)
	}
	content, err = os.Open(f.Path)
	return content, about.Size(), err
}

// Sum reads the file, and returns the digest that it has now.
func (f File) Sum() (string, error) {
	content, _, err := f.open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func (f File) mediaType() string {
	return cmp.Or(mime.TypeByExtension(filepath.Ext(cmp.Or(f.Name, f.Path))), "application/octet-stream")
}

// payload is an encoded body. Its files are read only while it is sent.
type payload struct {
	mediaType string
	// before holds the text that comes before each file.
	before [][]byte
	files  []File
	rest   []byte
}

// Write adds text.
func (p *payload) Write(text []byte) (int, error) {
	p.rest = append(p.rest, text...)
	return len(text), nil
}

func (p *payload) addFile(file File) {
	p.before, p.files, p.rest = append(p.before, p.rest), append(p.files, file), nil
}

// attachTo gives a request a body of known length, which a retry or a redirect can read again.
func (p *payload) attachTo(req *http.Request) error {
	body, err := p.open()
	if err != nil {
		return err
	}
	if body.size == 0 {
		return body.Close()
	}
	req.Body, req.ContentLength = body, body.size
	req.GetBody = func() (io.ReadCloser, error) { return p.open() }
	return nil
}

func (p *payload) open() (*openPayload, error) {
	body := &openPayload{size: int64(len(p.rest))}
	var pieces []io.Reader
	for i, file := range p.files {
		content, size, err := file.open()
		if err != nil {
			_ = body.Close()
			return nil, err
		}
		body.files = append(body.files, content)
		body.size += int64(len(p.before[i])) + size
		checked := &checkedReader{file: file, content: content, left: size, sum: sha256.New()}
		pieces = append(pieces, bytes.NewReader(p.before[i]), checked)
	}
	body.Reader = io.MultiReader(append(pieces, bytes.NewReader(p.rest))...)
	return body, nil
}

type openPayload struct {
	io.Reader
	size  int64
	files []io.Closer
}

// Close cannot lose anything, since the files are only read.
func (o *openPayload) Close() error {
	for _, file := range o.files {
		_ = file.Close()
	}
	return nil
}

// checkedReader holds back the last bytes of a file that has changed, so that the request stays incomplete.
type checkedReader struct {
	file    File
	content io.Reader
	left    int64
	sum     hash.Hash
}

func (c *checkedReader) Read(buffer []byte) (int, error) {
	count, err := io.LimitReader(c.content, c.left).Read(buffer)
	c.sum.Write(buffer[:count])
	c.left -= int64(count)
	isAtEnd := c.left == 0 || err == io.EOF
	if isAtEnd && c.file.Digest != "" && c.file.Digest != hex.EncodeToString(c.sum.Sum(nil)) {
		return 0, fmt.Errorf("%s has changed since the plan", cmp.Or(c.file.Path, "the file"))
	}
	return count, err
}
