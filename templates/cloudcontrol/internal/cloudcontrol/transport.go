package cloudcontrol

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
)

// requests is the path below which each request has its progress. No type has this name.
const requests = "requests"

type transport struct {
	client      *sdk.Client
	credentials aws.CredentialsProvider
}

// call is one of the engine's requests.
type call struct {
	method, typeName string
	// identifier is empty for a create and a list.
	identifier string
	// keys are the dotted paths of the properties that make up an identifier.
	keys        []string
	clientToken string
	query       url.Values
	body        string
}

// answer is what the engine gets back. Its body is written as JSON.
type answer struct {
	status int
	header http.Header
	body   any
}

// RoundTrip returns an error only if AWS gave no answer.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	c, err := callOf(req)
	if err != nil {
		return nil, err
	}
	signedWith, err := t.retrieveCredentials(req.Context())
	if err != nil {
		return refusal(http.StatusUnauthorized, "NoCredentials", err.Error()).response(req)
	}
	reply, err := t.perform(req.Context(), c)
	if err != nil {
		if reply, err = refusalOf(err, signedWith); err != nil {
			return nil, err
		}
	}
	return reply.response(req)
}

// retrieveCredentials hides the context's values. The engine traces the connections of a call to learn
// whether it may have arrived, and one to STS is no sign of that.
func (t *transport) retrieveCredentials(step context.Context) (aws.Credentials, error) {
	untraced, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(step, cancel)()
	return t.credentials.Retrieve(untraced)
}

func callOf(req *http.Request) (call, error) {
	c := call{
		method:      req.Method,
		keys:        strings.Split(req.Header.Get("Primary-Identifier"), "|"),
		clientToken: req.Header.Get("Client-Token"),
		query:       req.URL.Query(),
	}
	if req.Body != nil {
		defer req.Body.Close()
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return c, err
		}
		c.body = string(body)
	}
	typeName, parts, _ := strings.Cut(strings.TrimPrefix(req.URL.EscapedPath(), "/"), "/")
	var err error
	if c.typeName, err = url.PathUnescape(typeName); err == nil {
		c.identifier, err = url.PathUnescape(strings.ReplaceAll(parts, "/", "|"))
	}
	return c, err
}

func (t *transport) perform(ctx context.Context, c call) (answer, error) {
	switch {
	case c.method == http.MethodGet && c.typeName == requests:
		return t.poll(ctx, c.identifier)
	case c.method == http.MethodGet && c.identifier == "":
		return t.list(ctx, c)
	case c.method == http.MethodGet:
		return t.get(ctx, c)
	case c.method == http.MethodPost:
		return t.create(ctx, c)
	case c.method == http.MethodPut:
		return t.update(ctx, c)
	case c.method == http.MethodDelete:
		return t.delete(ctx, c)
	}
	return refusal(http.StatusMethodNotAllowed, "UnknownOperation", "Cloud Control has no "+c.method), nil
}

func (a answer) response(req *http.Request) (*http.Response, error) {
	body, err := json.Marshal(a.body)
	if err != nil {
		return nil, err
	}
	header := http.Header{"Content-Type": {"application/json"}}
	for name, values := range a.header {
		header[name] = values
	}
	return &http.Response{
		Status:     fmt.Sprintf("%d %s", a.status, http.StatusText(a.status)),
		StatusCode: a.status,
		Header:     header,
		Body:       io.NopCloser(bytes.NewReader(body)),
		Request:    req,
	}, nil
}
