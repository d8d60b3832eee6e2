(comment) @comment

(function_definition name: (_) @name) @function
(command (variable_assignment name: (variable_name) @name) @ignored)
(variable_assignment name: (variable_name) @name) @variable

(command name: (command_name) @_command . argument: (_) @import (#any-of? @_command "source" "."))
