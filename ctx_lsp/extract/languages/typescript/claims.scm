(public_field_definition value: (_)) @claim.variable
(required_parameter value: (_)) @claim.parameter
