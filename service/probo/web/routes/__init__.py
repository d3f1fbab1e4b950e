from probo.web.routes import bench, definition, entrance, insight, studies, transfer, trials

ROUTERS = [module.router for module in (entrance, studies, definition, bench, trials, insight, transfer)]
