package simulation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/value"
)

// faultKinds strike at one call of a step. An outage and a gateway's answers last to its end.
var faultKinds = []string{
	"500 before", "504 before", "504 after", "500 after", "drop before", "drop after", "429",
	"outage", "gateway 404", "gateway page", "cancel", "another writer",
}

type fault struct {
	kind string
	// call counts from 0.
	call int
}

// network carries the calls of one step to the server, in process.
type network struct {
	server *server
	fault  fault
	calls  int
	cancel context.CancelFunc
	// otherWriter is what somebody else does between two calls.
	otherWriter func()
	trace       *[]string
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	var text []byte
	if r.Body != nil {
		text, _ = io.ReadAll(r.Body)
	}
	body, _ := value.Parse(text)
	said, err := n.deliver(r, value.Members(body))
	n.calls++
	*n.trace = append(*n.trace, fmt.Sprintf("    %s %s %s -> %d %s %v", r.Method, r.URL.Path, text, said.status,
		value.Text(said.body), err))
	select {
	case <-time.After(20 * time.Millisecond):
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	if err != nil {
		return nil, err
	}
	if said.header == nil {
		said.header = http.Header{}
	}
	content := io.NopCloser(strings.NewReader(value.Text(said.body)))
	return &http.Response{StatusCode: said.status, Header: said.header, Body: content, Request: r}, nil
}

func (n *network) deliver(r *http.Request, body value.Object) (answer, error) {
	kind := ""
	isLasting := n.fault.kind == "outage" || strings.HasPrefix(n.fault.kind, "gateway")
	if n.calls == n.fault.call || isLasting && n.calls > n.fault.call {
		kind = n.fault.kind
	}
	if strings.HasSuffix(kind, "after") {
		n.server.handle(r, body)
	}
	switch kind {
	case "500 before", "500 after":
		return answer{500, value.Object{"message": "Internal error", "request": body}, nil}, nil
	case "504 before", "504 after":
		return answer{504, "<h1>Gateway timeout</h1>", nil}, nil
	case "drop before", "drop after":
		return answer{}, errors.New("connection reset")
	case "429":
		return answer{429, nil, http.Header{"Retry-After": {"2"}}}, nil
	case "outage":
		return refusal(503, "Down for maintenance"), nil
	case "gateway 404":
		return refusal(404, "Not Found"), nil
	case "gateway page":
		return answer{404, "<h1>Not Found</h1>", nil}, nil
	case "cancel":
		n.cancel()
	case "another writer":
		n.otherWriter()
	}
	return n.server.handle(r, body), nil
}
