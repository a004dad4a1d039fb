package main

import (
	"context"
	"fmt"
	"slices"

	"providergen.invalid/terraform/internal/engine"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

func perform(ctx context.Context, c engine.Connection, resource engine.Resource, r request) (answer reply, err error) {
	var result engine.Result
	switch r.Step {
	// Single calls, for experiments.
	case "create":
		result.State, err = c.Make(ctx, resource, r.Values)
	case "read":
		answer.Wire, result.State, err = c.Inspect(ctx, resource, r.Values)
	case "update":
		err = c.Send(ctx, resource, plannedUpdate(resource, r), r.Prior)
	case "find":
		result.State, err = c.Namesakes(ctx, resource, r.Values)
	case "list":
		answer.Wire, result.State, err = c.Listed(ctx, resource, r.Values)

	// What a provider does, with all its checks.
	case "plan":
		return plan(resource, r), nil
	case "apply":
		planned := resource.Propose(r.Values, r.Prior, r.Memory)
		if r.Prior == nil {
			result, err = c.Create(ctx, resource, planned, r.Values)
		} else {
			result, err = c.Update(ctx, resource, planned, r.Values, r.Prior, r.Memory)
		}
	case "refresh":
		result, err = c.Read(ctx, resource, r.Prior, r.Memory)
	case "import":
		if result, err = resource.Import(resource.ImportID(r.Prior)); err == nil {
			result, err = c.Read(ctx, resource, result.State, result.Memory)
		}
	case "delete":
		result, err = c.Delete(ctx, resource, r.Prior, r.Memory)
	default:
		err = fmt.Errorf("there is no step %q", r.Step)
	}
	answer.State, answer.Memory = result.State, result.Memory
	return answer, err
}

// plannedUpdate lets the server decide what is unset, as a plan does, unless it was set before.
func plannedUpdate(resource engine.Resource, r request) any {
	planned := resource.WithUnknowns(r.Values)
	for name, before := range value.Members(r.Prior) {
		if before != nil && value.At(r.Values, name) == nil {
			planned = value.With(planned, []string{name}, nil)
		}
	}
	return planned
}

func plan(resource engine.Resource, r request) (answer reply) {
	plan := resource.Plan(r.Values, r.Prior, r.Memory)
	if plan.IsEmpty {
		return answer
	}
	for _, path := range plan.Replace {
		answer.Replaces = append(answer.Replaces, path[0])
	}
	planned := resource.Propose(r.Values, r.Prior, r.Memory)
	for _, a := range resource.Attributes {
		isCleared := slices.ContainsFunc(plan.Clear, func(path []string) bool { return path[0] == a.Name })
		if isCleared || wire.Differs(a, value.At(planned, a.Name), value.At(r.Prior, a.Name)) {
			answer.Changes = append(answer.Changes, a.Name)
		}
	}
	return answer
}
