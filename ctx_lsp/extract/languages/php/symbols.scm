(comment) @comment

(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element name: (variable_name (name) @name))) @field
(enum_case name: (_) @name) @enum_member
(function_call_expression function: (name) @_define arguments: (arguments . (argument [(string) (encapsed_string)] @name))
  (#eq? @_define "define")) @constant

(namespace_use_clause (qualified_name) @import)
