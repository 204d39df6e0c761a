# The dependencies of pyproject.toml, for conda and Binder. A test keeps the two in step.
name: workbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12 # Binder reads only this form, and would otherwise start from 3.10.
  - pip
  - anywidget>=0.9.18
  - beautifulsoup4>=4.13
  - filelock>=3.12
  - ipykernel>=7.1
  - ipywidgets>=8.1
  - jupyter_server>=2.13
  - jupyterlab>=4.4
  - lazy-loader>=0.4
  - numba>=0.61,<0.69
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - platformdirs>=4.0
  - plotly>=6.0
  - psutil>=5.9
  - pythreejs>=2.4.2
  - scipy>=1.15
  - segno>=1.6
  - tornado>=6.4
  - tqdm>=4.66
  - trimesh>=4.6
  - voila>=0.5.8
  - pip:
      - dracopy>=2.0
      - fast-simplification>=0.1.9
      - mapbox-earcut>=1.0.3
