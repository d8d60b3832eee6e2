((val_definition pattern: (identifier) @_name) @claim.constant (#match? @_name "^[A-Z]"))
((val_definition pattern: (identifier) @_name) @claim.variable (#not-match? @_name "^[A-Z]"))
(var_definition pattern: (identifier)) @claim.variable
(class_parameter default_value: (_)) @claim.variable
(parameter default_value: (_)) @claim.parameter
(arguments (assignment_expression) @claim.argument)
(arguments) @claim.arguments
