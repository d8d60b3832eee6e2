import pytest
import yaml

from tests.environments.tools.comparing import assert_agrees, run, seeded, some, tool, variables_in

pytestmark = pytest.mark.external
VALUES = ["7", "0", "250", "1000000", "1.50", "true", "false", "off", "word", '"08"', '""', "two words", "30s", "0x1F"]
KEYS = ["alpha", "beta", "gamma", "delta"]
EXPRESSIONS = [
    "{{ X | quote }}",
    '"{{ X }}"',
    '{{ X | default "none" | quote }}',
    "{{ default 5 X | toString | upper | quote }}",
    '{{ printf "%v-%s" X .Chart.Name | quote }}',
    '{{ if X }}"on"{{ else }}"off"{{ end }}',
    '{{ ternary "a" "b" (empty X) | squote }}',
    "{{ coalesce X Y 9 | quote }}",
    '"{{ with X }}<{{ . }}>{{ else }}{{ Y }}{{ end }}"',
    '{{ include "wrap" (dict "inner" X) | trim | quote }}',
    '{{ eq (toString X) "7" | quote }}',
    '{{ or X Y "neither" | quote }}',
    "{{ mul .Values.count 1024 | quote }}",
    "{{ .Values.count | int | add 1 | quote }}",
    '{{ join "," .Values.list | quote }}',
    "{{ tpl .Values.pattern . | quote }}",
    '{{ index .Values.group "beta" | quote }}',
    '{{ dig "group" "gamma" "absent" (.Values | merge dict) | quote }}',
    '{{ hasKey .Values.group "delta" | quote }}',
    "{{ .Values.global.zone | quote }}",
]
TEMPLATE = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "PREFIX.name" . }}
data:
  {{- range $key, $value := .Values.group }}
  PREFIX_MAP_{{ $key | upper }}: {{ $value | toString | quote }}
  {{- end }}
  PREFIX_0: hidden
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: PREFIX
spec:
  template:
    spec:
      containers:
        - name: main
          envFrom:
            - configMapRef:
                name: {{ include "PREFIX.name" . }}
          env:
ENTRIES
            {{- if and .Values.group.alpha (not .Values.group.beta) }}
            - name: PREFIX_SOMETIMES
              valueFrom:
                configMapKeyRef: {name: {{ include "PREFIX.name" . }}, key: PREFIX_0}
            {{- end }}
            {{- with .Values.extra }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
"""
HELPERS = """\
{{/* The usual name. */}}
{{- define "PREFIX.name" -}}
{{- $name := default .Chart.Name .Values.nameOverride }}
{{- if contains $name .Release.Name }}
{{- .Release.Name | trunc 63 | trimSuffix "-" }}
{{- else }}
{{- printf "%s-%s" .Release.Name $name | trunc 63 | trimSuffix "-" }}
{{- end }}
{{- end }}
{{- define "wrap" }}
  ({{ .inner }})
{{ end }}
"""


def values(random, prefix, is_base, indent=""):
    keys = some(random, KEYS, 1)
    lines = ["group:", *(f"  {key}: {random.choice(VALUES)}" for key in keys)]
    if not is_base and not indent and "delta" not in keys and random.random() < 0.4:
        lines.append("  delta: null")
    optional = [
        f"count: {random.randint(1, 4000)}",
        f"list: [{', '.join(some(random, ['a', '2', 'c'], 1))}]",
        f"pattern: 'at {{{{ .Values.group.{random.choice(KEYS)} }}}}'",
        f"global: {{zone: z{random.randint(1, 9)}}}",
        f"extra: [{{name: {prefix}_{random.randint(1, 20)}, value: 'x{random.randint(1, 9)}'}}]",
    ]
    return "".join(f"{indent}{line}\n" for line in lines + (optional if is_base else some(random, optional)))


def write_chart(project, folder, name, random, chart_text=""):
    def expression():
        text = random.choice(EXPRESSIONS)
        return text.replace("X", f".Values.group.{random.choice(KEYS)}").replace("Y", "$.Values.group.alpha")

    prefix = name.upper()
    entries = "\n".join(f"            - name: {prefix}_{n}\n              value: {expression()}" for n in range(20))
    project.write_file(f"{folder}/Chart.yaml", f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n{chart_text}")
    project.write_file(f"{folder}/templates/all.yaml", TEMPLATE.replace("ENTRIES", entries).replace("PREFIX", prefix))
    project.write_file(f"{folder}/templates/_helpers.tpl", HELPERS.replace("PREFIX", prefix))
    project.write_file(f"{folder}/values.yaml", values(random, prefix, True))


def test_helm_template(project):
    truths = {}
    for name, random in seeded(4):
        inner, key = f"{name}sub", random.choice([f"{name}sub", "renamed"])
        needs = f"dependencies:\n- {{name: {inner}, version: 1.0.0, alias: {key}, condition: {key}.enabled}}\n"
        write_chart(project, name, name, random, needs)
        write_chart(project, f"{name}/charts/{inner}", inner, random)
        with (project.root / name / "values.yaml").open("a") as file:
            file.write(f"{key}:\n{values(random, inner.upper(), False, '  ')}")
        for environment in (f"{name}a", f"{name}b", f"{name}c"):
            switch = f"  enabled: {str(random.random() < 0.8).lower()}\n"
            text = f"{values(random, name.upper(), False)}{key}:\n{switch}{values(random, inner.upper(), False, '  ')}"
            project.write_file(path := f"{name}/values-{environment}.yaml", text)
            printed = run([tool("helm"), "template", "trial", name, "--values", path], project.root)
            real = variables_in(list(filter(None, yaml.safe_load_all(printed))))
            endings = [*range(21), "SOMETIMES", *(f"MAP_{each.upper()}" for each in KEYS)]
            names = [f"{prefix.upper()}_{ending}" for prefix in (name, inner) for ending in endings]
            truths |= {(each, environment): real.get(each) for each in names}
    assert_agrees(project, truths)
