[(const_item value: (_)) (static_item value: (_))] @claim.constant
(assignment_expression) @claim.assignment
(arguments) @claim.arguments
(field_initializer_list) @claim.record
(attribute_item) @claim.annotation
(function_item parameters: (parameters) return_type: (_) body: (block)) @claim.getter
