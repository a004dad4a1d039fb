// Command caller makes the calls of `providergen probe` and `verify --endpoint` through the engine.
// It is built in a temporary folder, and is no part of a generated provider.
//
// It reads lines of JSON: the settings, and then requests. It works on them side by side, and
// answers each with one line.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
)

type settings struct {
	Provider engine.Provider
	Endpoint string
	// Rate is the most calls in a second.
	Rate float64
}

type request struct {
	// Channel tells apart those who ask. Each waits for its answer before it asks again.
	Channel    int
	Step, Name string
	// Description is nil if it is that of the channel's request before.
	Description   *api.Resource
	Values, Prior any
	Memory        engine.Memory
	// LagSeconds is the least that the step waits for a read to show it.
	LagSeconds int
	// Calls and Seconds are the most that the step may take.
	Calls   int
	Seconds float64
	// IsUrgent gives the step up to half of the rate, however many others there are.
	IsUrgent bool
}

type reply struct {
	Channel int           `json:"channel"`
	State   any           `json:"state"`
	Memory  engine.Memory `json:"memory"`
	Wire    any           `json:"wire"`
	// Changes and Replaces hold the attributes that a plan would change, and those that would replace the resource.
	Changes   []string   `json:"changes"`
	Replaces  []string   `json:"replaces"`
	Error     string     `json:"error"`
	IsGone    bool       `json:"is_gone"`
	Exchanges []exchange `json:"exchanges"`
	// Unreachable is why no connection to the endpoint can be made.
	Unreachable string `json:"unreachable"`
}

func main() {
	if err := serve(os.Stdin, os.Stdout); err != nil && !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// serve ends with its input, and so do the steps: no call is made for a probe that has been killed.
func serve(in io.Reader, out io.Writer) error {
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	var given settings
	if err := decoder.Decode(&given); err != nil {
		return err
	}
	gate, err := newGate(given.Endpoint, given.Rate)
	if err != nil {
		return err
	}
	given.Provider.Transport = func(_ map[string]any, next http.RoundTripper) http.RoundTripper {
		gate.next = next
		return gate
	}
	given.Provider.ImportCommand = func(_, id string) string { return id }
	connection := given.Provider.Connect(value.Object{"endpoint": given.Endpoint})

	var writing sync.Mutex
	descriptions := map[int]*api.Resource{}
	for {
		var r request
		if err := decoder.Decode(&r); err != nil {
			return err
		}
		if r.Description != nil {
			descriptions[r.Channel] = r.Description
		}
		description := *descriptions[r.Channel]
		description.Wire.LagSeconds = max(description.Wire.LagSeconds, r.LagSeconds)
		resource := engine.Resource{Name: r.Name, Description: &description, Hooks: hooks}
		go func() {
			answer := answerTo(r, resource, connection, gate)
			writing.Lock()
			defer writing.Unlock()
			if err := encoder.Encode(answer); err != nil {
				fmt.Fprintln(os.Stderr, err)
				os.Exit(1)
			}
		}()
	}
}

// To an experiment, a 500 from an update or a read is an answer, and no reason to ask again.
var hooks = engine.Hooks{Request: func(_ context.Context, step api.Step, r *client.Request) error {
	r.Repeatable = r.Repeatable && step == api.Delete
	return nil
}}

func answerTo(r request, resource engine.Resource, connection engine.Connection, gate *gate) reply {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(r.Seconds*float64(time.Second)))
	defer cancel()
	ctx, step := gate.open(ctx, r.Calls, r.IsUrgent)
	answer, err := perform(ctx, connection, resource, r)
	if err != nil {
		answer.Error, answer.IsGone = err.Error(), errors.Is(err, engine.ErrGone)
	}
	if failure := new(errUnreachable); errors.As(context.Cause(ctx), failure) {
		answer.Unreachable = failure.Error()
	}
	answer.Channel, answer.Exchanges = r.Channel, gate.close(step, connection.Redact)
	return answer
}
