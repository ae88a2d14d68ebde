from dirichlet_report.cli import main

raise SystemExit(main())
