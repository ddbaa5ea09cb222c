title: CD Playground
version: 0.1.0
quarto-required: ">=1.4.0"
contributes:
  shortcodes:
    - cd-playground.lua
