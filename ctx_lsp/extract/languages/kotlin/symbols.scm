[(line_comment) (block_comment)] @comment

(class_declaration name: (_) @name) @type
(object_declaration name: (_) @name) @type
(type_alias type: (identifier) @name) @type
(function_declaration name: (_) @name) @function
(property_declaration (variable_declaration . (identifier) @name)) @variable
(class_parameter ["val" "var"] . (identifier) @name) @field
(enum_entry (identifier) @name) @enum_member

(import (qualified_identifier) @import)
