(field_definition value: (_)) @claim.variable
