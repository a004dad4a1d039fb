// Command caller makes the calls of `providergen probe` and `verify --endpoint` through the engine.
// It is built in a temporary folder, and is no part of a generated provider.
//
// It reads lines of JSON: the settings, and then one request after another. It answers each request
// with one line.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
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
	// Step is create, read, update, delete, find or list.
	Step, Name string
	// Description is nil if it is that of the request before.
	Description   *api.Resource
	Values, Prior any
	// Calls and Seconds are the most that the step may take.
	Calls   int
	Seconds float64
}

type reply struct {
	State     any        `json:"state"`
	Wire      any        `json:"wire"`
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

	// Input is read apart, so that no call is made for a probe that has been killed.
	alive, stop := context.WithCancelCause(context.Background())
	requests := make(chan request)
	go func() {
		defer close(requests)
		for {
			var r request
			if err := decoder.Decode(&r); err != nil {
				stop(err)
				return
			}
			requests <- r
		}
	}()
	var description *api.Resource
	for r := range requests {
		if r.Description != nil {
			description = r.Description
		}
		ctx, done := gate.open(alive, r.Calls, time.Duration(r.Seconds*float64(time.Second)))
		answer := perform(ctx, connection, engine.Resource{Name: r.Name, Description: description, Hooks: hooks}, r)
		done()
		answer.Exchanges, answer.Unreachable = gate.passed(connection.Redact), gate.unreachable
		if err := encoder.Encode(answer); err != nil {
			return err
		}
	}
	return context.Cause(alive)
}

// To an experiment, a 500 from an update or a read is an answer, and no reason to ask again.
var hooks = engine.Hooks{Request: func(_ context.Context, step api.Step, r *client.Request) error {
	r.Repeatable = r.Repeatable && step == api.Delete
	return nil
}}

// The probe shortens the wait for a read, but an object that outlasts its delete ends the experiments.
const secondsToDisappear = 15

func perform(ctx context.Context, connection engine.Connection, resource engine.Resource, r request) (answer reply) {
	var err error
	switch r.Step {
	case "create":
		answer.State, err = connection.Make(ctx, resource, r.Values)
	case "read":
		answer.Wire, answer.State, err = connection.Inspect(ctx, resource, r.Values)
	case "update":
		// As in a plan, the server decides what is unset, unless it was set before.
		planned := resource.WithUnknowns(r.Values)
		for name, before := range value.Members(r.Prior) {
			if before != nil && value.At(r.Values, name) == nil {
				planned = value.With(planned, []string{name}, nil)
			}
		}
		err = connection.Send(ctx, resource, planned, r.Prior)
	case "delete":
		patient := *resource.Description
		patient.Wire.LagSeconds = max(patient.Wire.LagSeconds, secondsToDisappear)
		resource.Description = &patient
		_, err = connection.Delete(ctx, resource, r.Values, engine.Memory{})
	case "find":
		answer.State, err = connection.Namesakes(ctx, resource, r.Values)
	case "list":
		answer.Wire, answer.State, err = connection.Listed(ctx, resource, r.Values)
	default:
		err = fmt.Errorf("there is no step %q", r.Step)
	}
	if err != nil {
		answer.Error, answer.IsGone = err.Error(), errors.Is(err, engine.ErrGone)
	}
	return answer
}
