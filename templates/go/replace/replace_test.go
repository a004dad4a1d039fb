package replace

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var (
	members  = map[string]attr.Type{"code": types.StringType, "href": types.StringType}
	siteType = types.ObjectType{AttrTypes: members}
	null     = types.StringNull()
	unknown  = types.StringUnknown()
	text     = types.StringValue

	exists = tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})
	plan   = tfsdk.Plan{Raw: exists}
	state  = tfsdk.State{Raw: exists}
)

// site is an object whose code is configured and whose href is computed.
func site(code, href types.String) types.Object {
	return types.ObjectValueMust(members, map[string]attr.Value{"code": code, "href": href})
}

func TestObject(t *testing.T) {
	prior, absent := site(text("AM"), text("/am")), types.ObjectNull(members)
	for name, c := range map[string]struct {
		config, plan, state types.Object
		want                bool
	}{
		"computed member unknown": {site(text("AM"), null), site(text("AM"), unknown), prior, false},
		"left to the server":      {absent, types.ObjectUnknown(members), prior, false},
		"member changed":          {site(text("SV"), null), site(text("SV"), unknown), prior, true},
		"member removed":          {site(null, null), site(null, unknown), prior, true},
		"default changed":         {site(null, null), site(text("SV"), unknown), prior, true},
		"member not known yet":    {site(unknown, null), site(unknown, unknown), prior, true},
		"object not known yet":    {types.ObjectUnknown(members), types.ObjectUnknown(members), prior, true},
		"object removed":          {absent, absent, prior, true},
		"object added":            {site(null, null), site(null, unknown), absent, true},
	} {
		req := planmodifier.ObjectRequest{Plan: plan, State: state, ConfigValue: c.config, PlanValue: c.plan,
			StateValue: c.state}
		var resp planmodifier.ObjectResponse
		Object().PlanModifyObject(t.Context(), req, &resp)
		if resp.RequiresReplace != c.want || resp.Diagnostics.HasError() {
			t.Errorf("%s: replace is %v, want %v; %v", name, resp.RequiresReplace, c.want, resp.Diagnostics)
		}
	}
}

func TestCreateIsNoReplacement(t *testing.T) {
	req := planmodifier.ObjectRequest{
		Plan: plan, ConfigValue: site(text("AM"), null), PlanValue: site(text("AM"), unknown),
		StateValue: types.ObjectNull(members),
	}
	var resp planmodifier.ObjectResponse
	Object().PlanModifyObject(t.Context(), req, &resp)
	if resp.RequiresReplace {
		t.Error("a resource with no state is replaced")
	}
}

func TestCollections(t *testing.T) {
	list := func(href types.String, codes []string) types.List {
		var sites []attr.Value
		for _, code := range codes {
			sites = append(sites, site(text(code), href))
		}
		return types.ListValueMust(siteType, sites)
	}
	set := func(href types.String, codes []string) types.Set {
		return types.SetValueMust(siteType, list(href, codes).Elements())
	}
	byCode := func(href types.String, codes []string) types.Map {
		sites := map[string]attr.Value{}
		for _, code := range codes {
			sites[code] = site(text(code), href)
		}
		return types.MapValueMust(siteType, sites)
	}
	prior, href := []string{"AM", "SV"}, text("/site")
	for name, c := range map[string]struct {
		codes              []string
		ordered, unordered bool
	}{
		"same":      {[]string{"AM", "SV"}, false, false},
		"reordered": {[]string{"SV", "AM"}, true, false},
		"changed":   {[]string{"AM", "DC"}, true, true},
		"repeated":  {[]string{"AM", "AM"}, true, true},
		"added":     {[]string{"AM", "SV", "DC"}, true, true},
		"removed":   {[]string{"AM"}, true, true},
	} {
		var l planmodifier.ListResponse
		List().PlanModifyList(t.Context(), planmodifier.ListRequest{
			Plan: plan, State: state, ConfigValue: list(null, c.codes), PlanValue: list(unknown, c.codes),
			StateValue: list(href, prior),
		}, &l)
		var s planmodifier.SetResponse
		Set().PlanModifySet(t.Context(), planmodifier.SetRequest{
			Plan: plan, State: state, ConfigValue: set(null, c.codes), PlanValue: set(unknown, c.codes),
			StateValue: set(href, prior),
		}, &s)
		var m planmodifier.MapResponse
		Map().PlanModifyMap(t.Context(), planmodifier.MapRequest{
			Plan: plan, State: state, ConfigValue: byCode(null, c.codes), PlanValue: byCode(unknown, c.codes),
			StateValue: byCode(href, prior),
		}, &m)
		if l.RequiresReplace != c.ordered || s.RequiresReplace != c.unordered || m.RequiresReplace != c.unordered {
			t.Errorf("%s: list %v, set %v, map %v", name, l.RequiresReplace, s.RequiresReplace, m.RequiresReplace)
		}
	}
}
