(field_declaration default_value: (_)) @claim.variable
(field_initializer) @claim.initializer
(optional_parameter_declaration) @claim.parameter
