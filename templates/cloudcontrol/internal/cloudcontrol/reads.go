package cloudcontrol

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

const nextToken = "NextToken"

func (t *transport) get(ctx context.Context, c call) (answer, error) {
	out, err := t.client.GetResource(ctx, &sdk.GetResourceInput{TypeName: &c.typeName, Identifier: &c.identifier})
	if err != nil {
		return answer{}, err
	}
	if out.ResourceDescription == nil {
		return malformed("it has no ResourceDescription"), nil
	}
	object, err := propertiesOf(*out.ResourceDescription, c.keys)
	if err != nil {
		return malformed(err.Error()), nil
	}
	return answer{status: http.StatusOK, body: object}, nil
}

// list returns one page. The rest of the query is the model that a list handler may need, such as a parent's id.
func (t *transport) list(ctx context.Context, c call) (answer, error) {
	input := &sdk.ListResourcesInput{TypeName: &c.typeName}
	model := map[string]string{}
	for name := range c.query {
		if name == nextToken {
			input.NextToken = aws.String(c.query.Get(name))
		} else {
			model[name] = c.query.Get(name)
		}
	}
	if len(model) > 0 {
		text, _ := json.Marshal(model)
		input.ResourceModel = aws.String(string(text))
	}
	out, err := t.client.ListResources(ctx, input)
	if err != nil {
		return answer{}, err
	}
	items := []any{}
	for _, description := range out.ResourceDescriptions {
		item, err := propertiesOf(description, c.keys)
		if err != nil {
			return malformed(err.Error()), nil
		}
		items = append(items, item)
	}
	return answer{status: http.StatusOK, body: map[string]any{"Items": items, nextToken: out.NextToken}}, nil
}

// propertiesOf takes from the identifier each of its parts that the handler has left out.
func propertiesOf(description types.ResourceDescription, keys []string) (map[string]any, error) {
	var object map[string]any
	if text := aws.ToString(description.Properties); text != "" {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&object); err != nil {
			return nil, fmt.Errorf("its Properties are not a JSON object: %w", err)
		}
	}
	if object == nil {
		object = map[string]any{}
	}
	if parts := strings.SplitN(aws.ToString(description.Identifier), "|", len(keys)); len(parts) == len(keys) {
		for i, path := range keys {
			fill(object, path, parts[i])
		}
	}
	return object, nil
}

func fill(object map[string]any, path, part string) {
	key, rest, isNested := strings.Cut(path, ".")
	if object[key] == nil && isNested {
		object[key] = map[string]any{}
	}
	if inner, isObject := object[key].(map[string]any); isObject && isNested {
		fill(inner, rest, part)
	} else if object[key] == nil && part != "" {
		object[key] = part
	}
}
